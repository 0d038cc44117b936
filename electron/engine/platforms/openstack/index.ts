import { defineCloud } from '../cloud/define.ts';
import { problems, QUESTIONS, site } from './questions.ts';

export const openstack = defineCloud({
  info: {
    id: 'openstack',
    title: 'OpenStack',
    summary: 'Instances in an OpenStack project, on a network of their own.',
    highlights: ['Reads your clouds.yaml', 'Needs a Cluster API image', 'Calico and Octavia'],
    questions: QUESTIONS,
  },
  managers: ['openstack'],
  discover: async (known, env) => (await import('./sources.ts')).discover(known, env),
  problems,
  sparesAttachedDisks: true,
  site,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});
