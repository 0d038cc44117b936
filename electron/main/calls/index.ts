import { clipboard } from 'electron';
import type { LogCallOutputs } from '../../../shared/common/ipc/logs.ts';
import { previewDelete } from '../../engine/clusters/operations/delete/preview.ts';
import { readKubeconfig } from '../../engine/clusters/workloads.ts';
import { accountCallHandlers } from './account.ts';
import { answersCallHandlers } from './answers.ts';
import type { CallHandlers, Parts } from '../dispatch.ts';
import { charmCallHandlers } from './charms.ts';
import { desktopCallHandlers } from './desktop.ts';
import { hostCallHandlers } from './hosts.ts';
import { UNCANCELLED } from './limits.ts';
import { modelCallHandlers } from './models.ts';
import { PageAnswers } from './page-answers.ts';
import { providerCallHandlers } from './providers.ts';
import { saveText } from '../save-files.ts';
import { runCallHandlers } from './runs.ts';

const IMAGE_ARCHIVES = { name: 'Image archives', extensions: ['tar', 'gz', 'tgz', 'zst'] };

export function callHandlers(parts: Parts): Omit<CallHandlers, keyof LogCallOutputs | 'app.info'> {
  const { dialogs, picked } = parts;
  const page = new PageAnswers(picked);

  async function picking(dialog: Promise<string | undefined>): Promise<string | undefined> {
    const path = await dialog;
    if (path !== undefined) picked.add('path', path);
    return path;
  }

  return {
    ...runCallHandlers(parts, page),
    ...answersCallHandlers(parts, page),
    ...accountCallHandlers(page),
    ...hostCallHandlers(page),
    ...modelCallHandlers(parts),
    ...charmCallHandlers(parts),
    ...providerCallHandlers(parts),
    ...desktopCallHandlers(parts),
    'clipboard.write': ({ text }) => clipboard.writeText(text),

    'path.pick': ({ title, kind }) => picking(kind === 'file' ? dialogs.open(title) : dialogs.openFolder(title)),
    'image.pick': ({ name }) => picking(dialogs.open(`Load an image into ${name}`, IMAGE_ARCHIVES)),
    'backup.pick': ({ name }) =>
      dialogs.save(`Back up ${name}`, `${name}.slipway-backup`, (path) => picked.add('output', path)),

    'cluster.contents': ({ name }) => previewDelete(name, UNCANCELLED),
    'kubeconfig.copy': async ({ name }) => clipboard.writeText(await readKubeconfig(name)),
    'kubeconfig.save': async ({ name }) => {
      const kubeconfig = await readKubeconfig(name);
      return dialogs.save('Save kubeconfig', `${name}.kubeconfig`, (path) => saveText(path, kubeconfig));
    },
  };
}
