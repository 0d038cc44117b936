import { Readable } from 'node:stream';
import { shell } from 'electron';
import { InputError, messageOf } from '../../../shared/common/errors.ts';
import type { ContextSource, ModelCallOutputs, ModelRequest } from '../../../shared/common/ipc/models.ts';
import type { CallInput } from '../../../shared/common/ipc/contract.ts';
import type { RunSnapshot } from '../../../shared/common/runs.ts';
import * as engine from '../../engine/models/index.ts';
import { openForward } from '../../engine/models/forward/index.ts';
import { readRelationData } from '../../engine/models/relations/index.ts';
import { withinLimit } from './limits.ts';
import { charmCallHandlers } from './charms.ts';
import type { CallHandlers } from '../dispatch.ts';
import type { FileDialogs } from '../file-dialogs.ts';
import type { Forwards } from '../forwards.ts';
import { readWholeLog } from '../log-view/model-logs.ts';
import { beginRequest, checkRequest, isFromStore, previewRemoval } from './model-requests.ts';
import type { OwnRuns } from '../own-runs.ts';
import type { PickedFiles } from '../picked-files.ts';
import { saveLog } from '../save-files.ts';

export function modelCallHandlers(
  runs: OwnRuns,
  dialogs: FileDialogs,
  picked: PickedFiles,
  forwards: Forwards,
): Pick<CallHandlers, keyof ModelCallOutputs> {
  // Kept here so that Retry works after a reload, without the page storing a password.
  const asked = new Map<string, CallInput<'model.run'>>();

  function checkPaths(request: ModelRequest): void {
    if ('path' in request) picked.checkCharm(request.path);
    if (!('charm' in request)) return;
    if (!isFromStore(request)) picked.checkCharm(request.charm);
    for (const path of Object.values(request.files ?? {})) picked.checkPath(path);
  }

  async function start({ ref, request }: CallInput<'model.run'>): Promise<RunSnapshot> {
    picked.checkTarget(ref.target);
    checkPaths(request);
    const run = await runs.start(() => beginRequest(ref, request, withinLimit()));
    asked.set(run.id, { ref, request });
    return run;
  }

  return {
    ...charmCallHandlers(dialogs, picked),
    'contexts.list': () => Promise.all([undefined, ...picked.kubeconfigs].map(contextsIn)),
    'contexts.open': async () => {
      const kubeconfig = await dialogs.open('Open a kubeconfig');
      if (kubeconfig === undefined) return undefined;
      const contexts = await engine.listContexts(kubeconfig);
      if (contexts.length === 0)
        throw new InputError('kubeconfig-invalid', `${kubeconfig} has no contexts.`, { remedy: 'Open another file.' });
      picked.addKubeconfig(kubeconfig);
      return { kubeconfig, contexts };
    },
    'target.locate': async (target) => {
      picked.checkTarget(target);
      const { server, localCluster } = await engine.connectTarget(target);
      return { server, isLocal: localCluster !== undefined };
    },
    'models.list': (target) => {
      picked.checkTarget(target);
      return engine.listModels(target, withinLimit());
    },

    'relation.data': ({ ref, id }) => {
      picked.checkTarget(ref.target);
      return readRelationData(ref, id, {}, withinLimit());
    },

    'forward.open': async ({ ref, application, port }) => {
      picked.checkTarget(ref.target);
      await forwards.add(ref, await openForward(ref, application, { port }, withinLimit()));
    },
    'forward.browse': async ({ ref, application }) => {
      const forward = forwards.find(ref, application);
      if (!forward) throw new InputError('not-open', `"${application}" is not open.`, { remedy: 'Open it again.' });
      await shell.openExternal(forward.url);
    },
    'forward.close': ({ ref, application }) => forwards.close(ref, application),

    'model.check': (request) => {
      checkPaths(request);
      return checkRequest(request);
    },
    'model.plan': ({ ref, request }) => {
      picked.checkTarget(ref.target);
      return engine.planUpgrade(ref, request, withinLimit());
    },
    'model.previewRemoval': ({ ref, application }) => {
      picked.checkTarget(ref.target);
      return previewRemoval(ref, application, withinLimit());
    },
    'model.run': start,
    'model.retry': ({ id }) => {
      const again = asked.get(id);
      if (again) return start(again);
      throw new InputError('no-such-run', 'This window did not start that run.', { remedy: 'Start it afresh.' });
    },
    'model.cancel': ({ id }) => runs.cancel(id),
    'model.saveLog': ({ ref, filter }) => {
      picked.checkTarget(ref.target);
      return dialogs.save('Save log', `${ref.model}.log`, async (path) =>
        saveLog(path, Readable.from(await readWholeLog(ref, withinLimit())), filter),
      );
    },
  };
}

async function contextsIn(kubeconfig: string | undefined): Promise<ContextSource> {
  try {
    return { kubeconfig, contexts: await engine.listContexts(kubeconfig) };
  } catch (error) {
    return { kubeconfig, contexts: [], problem: messageOf(error) };
  }
}
