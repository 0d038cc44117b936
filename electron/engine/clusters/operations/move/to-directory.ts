// A move to a folder. Slipway cannot know when it is imported, so it stops managing the cluster at once.
import { FOLDER_WARNING } from '../../../../../shared/common/move.ts';
import { shellWord } from '../../../../../shared/common/shell.ts';
import type { Step } from '../../../runs/run.ts';
import type { ClusterSession } from '../../session/session.ts';
import { removeFiles, requireEmpty, writeDirectory } from './directory.ts';
import type { ObjectGraph } from './graph.ts';
import { providersFor } from './install/providers.ts';
import type { Journal } from './journal.ts';
import { MoveOut } from './leave.ts';

export function toDirectorySteps(session: ClusterSession, journal: Journal, directory: string): Step[] {
  const moveOut = new MoveOut(session, journal, () => removeFiles(directory, journal.entry.sent));
  let graph: ObjectGraph;
  const writing: Step[] = [
    ...session.startSteps('build'),
    moveOut.settleStep(() => requireEmpty(directory)),
    { id: 'pause', title: 'Pause the cluster', run: async (context) => void (graph = await moveOut.pause(context)) },
    {
      id: 'copy',
      title: 'Write the folder',
      async run(context) {
        await moveOut.announce(graph);
        await writeDirectory(directory, graph, journal.entry.id);
        await moveOut.source(context).requireUnchanged(graph);
        await journal.write({ stage: 'released' });
      },
    },
  ];
  const finish: Step = {
    id: 'finish',
    title: 'Stop managing it here',
    async run({ note, signal }) {
      const providers = (await providersFor(session.answers, signal)).map(
        ({ label, version }) => `${label} ${version}`,
      );
      // The paused original stays, so that the move can be taken back without the folder.
      await session.store.update({ phase: 'moved', movedTo: `whoever imports the folder ${directory}` });
      note(FOLDER_WARNING);
      note(
        `Nothing manages the cluster until you run: clusterctl move --from-directory ${shellWord(directory)} --to-kubeconfig FILE`,
      );
      note(`That management cluster needs these providers, or later ones: ${providers.join(', ')}.`);
    },
  };
  return [...(journal.entry.stage === 'released' ? [] : writing), finish];
}
