import { clipboard } from 'electron';
import type { DesktopCallOutputs } from '../../../shared/common/ipc/desktop.ts';
import type { LogCallOutputs } from '../../../shared/common/ipc/logs.ts';
import * as engine from '../../engine/clusters/engine.ts';
import { accountCallHandlers } from './account.ts';
import { answersCallHandlers } from './answers.ts';
import { cloudCallHandlers } from './clouds.ts';
import type { CallHandlers } from '../dispatch.ts';
import type { FileDialogs } from '../file-dialogs.ts';
import type { Forwards } from '../forwards.ts';
import { modelCallHandlers } from './models.ts';
import type { OwnRuns } from '../own-runs.ts';
import { PageAnswers } from './page-answers.ts';
import type { PickedFiles } from '../picked-files.ts';
import { providerCallHandlers } from './providers.ts';
import { saveText } from '../save-files.ts';

const IMAGE_ARCHIVES = { name: 'Image archives', extensions: ['tar', 'gz', 'tgz', 'zst'] };

export function callHandlers(
  runs: OwnRuns,
  dialogs: FileDialogs,
  picked: PickedFiles,
  forwards: Forwards,
): Omit<CallHandlers, keyof DesktopCallOutputs | keyof LogCallOutputs | 'app.info'> {
  // Kept here so that Retry can load the same file without the page ever holding its path.
  const lastArchives = new Map<string, string>();
  const page = new PageAnswers(picked);

  return {
    ...modelCallHandlers(runs, dialogs, picked, forwards),
    ...answersCallHandlers(dialogs, picked, page),
    ...accountCallHandlers(page),
    ...providerCallHandlers(dialogs, picked),
    ...cloudCallHandlers(runs, dialogs, picked, page),
    'clipboard.write': ({ text }) => clipboard.writeText(text),

    'path.pick': async ({ title, kind }) => {
      const path = await (kind === 'file' ? dialogs.open(title) : dialogs.openFolder(title));
      if (path !== undefined) picked.addPath(path);
      return path;
    },

    'cluster.create': ({ answers, storage }) =>
      runs.start(async () => engine.createCluster(await page.accept(answers), { storage })),
    'cluster.start': ({ name }) => runs.start(() => engine.startCluster(name)),
    'cluster.stop': ({ name }) => runs.start(() => engine.stopCluster(name)),
    'cluster.loadImage': async ({ name, sameFile }) => {
      const remembered = sameFile ? lastArchives.get(name) : undefined;
      const archive = remembered ?? (await dialogs.open(`Load an image into ${name}`, IMAGE_ARCHIVES));
      if (archive === undefined) return undefined;
      lastArchives.set(name, archive);
      return runs.start(() => engine.loadImage(name, archive));
    },
    'run.cancel': ({ name }) => runs.cancel(name),

    'kubeconfig.copy': async ({ name }) => clipboard.writeText(await engine.readKubeconfig(name)),
    'kubeconfig.save': async ({ name }) => {
      const kubeconfig = await engine.readKubeconfig(name);
      return dialogs.save('Save kubeconfig', `${name}.kubeconfig`, (path) => saveText(path, kubeconfig));
    },
  };
}
