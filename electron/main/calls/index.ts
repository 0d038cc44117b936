import { clipboard } from 'electron';
import type { DesktopCallOutputs } from '../../../shared/common/ipc/desktop.ts';
import type { LogCallOutputs } from '../../../shared/common/ipc/logs.ts';
import { previewDelete } from '../../engine/clusters/operations/delete/preview.ts';
import { readKubeconfig } from '../../engine/clusters/workloads.ts';
import { accountCallHandlers } from './account.ts';
import { answersCallHandlers } from './answers.ts';
import type { CallHandlers } from '../dispatch.ts';
import type { FileDialogs } from '../file-dialogs.ts';
import type { Forwards } from '../forwards.ts';
import { UNCANCELLED } from './limits.ts';
import { modelCallHandlers } from './models.ts';
import type { OwnRuns } from '../own-runs.ts';
import { PageAnswers } from './page-answers.ts';
import type { PickedFiles } from '../picked-files.ts';
import { providerCallHandlers } from './providers.ts';
import { saveText } from '../save-files.ts';
import { runCallHandlers } from './runs.ts';

const IMAGE_ARCHIVES = { name: 'Image archives', extensions: ['tar', 'gz', 'tgz', 'zst'] };

export function callHandlers(
  runs: OwnRuns,
  dialogs: FileDialogs,
  picked: PickedFiles,
  forwards: Forwards,
): Omit<CallHandlers, keyof DesktopCallOutputs | keyof LogCallOutputs | 'app.info'> {
  const page = new PageAnswers(picked);

  async function picking(dialog: Promise<string | undefined>): Promise<string | undefined> {
    const path = await dialog;
    if (path !== undefined) picked.addPath(path);
    return path;
  }

  return {
    ...runCallHandlers(runs, picked, page),
    ...modelCallHandlers(dialogs, picked, forwards),
    ...answersCallHandlers(dialogs, picked, page),
    ...accountCallHandlers(page),
    ...providerCallHandlers(dialogs, picked),
    'clipboard.write': ({ text }) => clipboard.writeText(text),

    'path.pick': ({ title, kind }) => picking(kind === 'file' ? dialogs.open(title) : dialogs.openFolder(title)),
    'image.pick': ({ name }) => picking(dialogs.open(`Load an image into ${name}`, IMAGE_ARCHIVES)),
    'backup.pick': ({ name }) =>
      dialogs.save(`Back up ${name}`, `${name}.slipway-backup`, (path) => picked.addOutput(path)),

    'cluster.contents': ({ name }) => previewDelete(name, UNCANCELLED),
    'kubeconfig.copy': async ({ name }) => clipboard.writeText(await readKubeconfig(name)),
    'kubeconfig.save': async ({ name }) => {
      const kubeconfig = await readKubeconfig(name);
      return dialogs.save('Save kubeconfig', `${name}.kubeconfig`, (path) => saveText(path, kubeconfig));
    },
  };
}
