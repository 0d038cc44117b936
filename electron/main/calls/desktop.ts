import type { DesktopCallOutputs } from '../../../shared/common/ipc/desktop.ts';
import { readRunLog } from '../../engine/history/run-log.ts';
import { changeSettings, resetSettings, viewOf } from '../../engine/settings/store.ts';
import { describeInstallation } from '../../engine/support/installation.ts';
import type { CallHandlers, Parts } from '../dispatch.ts';
import { saveLog } from '../save-files.ts';
import { UNCANCELLED } from './limits.ts';

export function desktopCallHandlers({
  dialogs,
  picked,
  settings,
}: Parts): Pick<CallHandlers, keyof DesktopCallOutputs> {
  return {
    'app.installation': describeInstallation,

    'settings.change': async (change) => {
      if (change['extra-ca']) picked.check('path', change['extra-ca']);
      const changed = await changeSettings(change);
      await settings.refresh();
      return viewOf(changed);
    },
    'settings.reset': async () => {
      await resetSettings();
      await settings.refresh();
    },

    'history.saveLog': async ({ id, filter }) => {
      const { run, lines } = await readRunLog(id);
      return dialogs.save('Save log', `${run.operation}-${run.id}.log`, (path) => saveLog(path, lines, filter));
    },
    'support.save': ({ name }) =>
      dialogs.save('Save a support bundle', `${name ?? 'slipway'}-support.zip`, async (path) => {
        await (await import('../../engine/support/bundle.ts')).writeSupportBundle(name, path, UNCANCELLED);
      }),

    'kubeconfig.plan': async ({ name, context }) =>
      (await import('../../engine/user-kubeconfig/merge.ts')).planMerge(name, { context }),
    'kubeconfig.merge': async ({ name, ...request }) =>
      (await import('../../engine/user-kubeconfig/merge.ts')).mergeKubeconfig(name, request),
  };
}
