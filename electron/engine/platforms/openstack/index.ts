import { defineCloud } from '../cloud/define.ts';
import { HONOURS, problems, QUESTIONS, site, whyControlPlaneIsFixed } from './questions.ts';

export const openstack = defineCloud({
  info: {
    id: 'openstack',
    title: 'OpenStack',
    summary: 'Instances in an OpenStack project, on a new network or one of yours.',
    highlights: ['Reads your clouds.yaml', 'Needs a Cluster API image', 'Calico and Octavia'],
    questions: QUESTIONS,
    honours: HONOURS,
  },
  managers: ['openstack'],
  discover: async (known, env) => (await import('./sources.ts')).discover(known, env),
  problems,
  sparesAttachedDisks: true,
  site,
  whyControlPlaneIsFixed,
  diskDriver: async () => (await import('./storage.ts')).driver,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});
