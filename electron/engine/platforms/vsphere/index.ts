import { defineCloud } from '../cloud/define.ts';
import { discover } from './environment.ts';
import { HONOURS, problems, QUESTIONS, site } from './questions.ts';

export const vsphere = defineCloud({
  info: {
    id: 'vsphere',
    title: 'VMware vSphere',
    summary: 'Virtual machines in your own vCenter, cloned from a template.',
    highlights: ['Needs a VM template and DHCP', 'kube-vip holds the API address', 'Calico and vSphere volumes'],
    questions: QUESTIONS,
    honours: HONOURS,
  },
  managers: ['vsphere'],
  discover: (known, env) => Promise.resolve(discover(known, env)),
  problems,
  site,
  diskDriver: async () => (await import('./storage.ts')).driver,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});
