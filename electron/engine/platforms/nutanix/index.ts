import type { CheckResult } from '../../../../shared/common/checks.ts';
import { PINS } from '../../components/pins.ts';
import { defineCloud } from '../cloud/define.ts';
import { hasSuppliedManager } from '../supplied/manager.ts';
import { HONOURS, problems, QUESTIONS, site } from './questions.ts';

async function checks(): Promise<CheckResult[]> {
  const base = { id: 'manager', title: 'Nutanix provider' };
  if (hasSuppliedManager('nutanix')) {
    const { exposureChecks } = await import('../supplied/exposure.ts');
    return [
      { ...base, status: 'pass', detail: 'You have supplied its program.' },
      ...(await exposureChecks('nutanix')),
    ];
  }
  return [
    {
      ...base,
      status: 'block',
      detail: 'Slipway cannot build the Nutanix provider’s program, and you have not supplied it.',
      fix: `Build cluster-api-provider-nutanix ${PINS.nutanix.version} for this computer with \`go build\`, and add the result.`,
      command: 'slipway components add nutanix --manager FILE',
    },
  ];
}

export const nutanix = defineCloud({
  info: {
    id: 'nutanix',
    title: 'Nutanix',
    summary: 'Virtual machines on AHV, made through Prism Central.',
    highlights: ['You supply the provider’s program', 'kube-vip holds the API address', 'Calico'],
    questions: QUESTIONS,
    honours: HONOURS,
  },
  managers: ['nutanix'],
  aliases: { NUTANIX_USERNAME: 'NUTANIX_USER' },
  problems,
  checks,
  // Its provider detaches volume groups before it deletes a VM.
  sparesAttachedDisks: true,
  site,
  diskDriver: async () => (await import('./storage.ts')).driver,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});
