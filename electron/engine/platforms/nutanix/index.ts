import type { CheckResult } from '../../../../shared/common/checks.ts';
import { PINS } from '../../components/pins.ts';
import { defineCloud } from '../cloud/define.ts';
import { hasSuppliedManager } from '../supplied/manager.ts';
import type { Platform } from '../platform.ts';
import { problems, QUESTIONS, site } from './questions.ts';

const cloud = defineCloud({
  info: {
    id: 'nutanix',
    title: 'Nutanix',
    summary: 'Virtual machines on AHV, made through Prism Central.',
    highlights: ['You supply the provider’s program', 'kube-vip holds the API address', 'Calico'],
    questions: QUESTIONS,
  },
  managers: ['nutanix'],
  aliases: { NUTANIX_USERNAME: 'NUTANIX_USER' },
  problems,
  // Its provider detaches volume groups before it deletes a VM.
  sparesAttachedDisks: true,
  site,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});

function managerCheck(): CheckResult {
  const base = { id: 'manager', title: 'Nutanix provider' };
  if (hasSuppliedManager('nutanix')) return { ...base, status: 'pass', detail: 'You have supplied its program.' };
  return {
    ...base,
    status: 'block',
    detail: 'Slipway cannot build the Nutanix provider’s program, and you have not supplied it.',
    fix: `Build cluster-api-provider-nutanix ${PINS.nutanix.version} for this computer with \`go build\`, and add the result.`,
    command: 'slipway components add nutanix --manager FILE',
  };
}

/** The program is checked for whether or not the account answers. */
export const nutanix: Platform = {
  ...cloud,
  checks: async (answers) => [
    managerCheck(),
    ...(hasSuppliedManager('nutanix') ? await (await import('../supplied/exposure.ts')).exposureChecks('nutanix') : []),
    ...(await cloud.checks(answers)),
  ],
};
