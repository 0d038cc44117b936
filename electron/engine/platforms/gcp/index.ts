import { defineCloud } from '../cloud/define.ts';
import { problems, QUESTIONS, site } from './questions.ts';

export const gcp = defineCloud({
  info: {
    id: 'gcp',
    title: 'Google Cloud',
    summary: 'Compute Engine instances in a VPC network, behind a load balancer.',
    highlights: ['Needs a service account key', 'Needs an image of your own', 'Calico and Google’s cloud provider'],
    questions: QUESTIONS,
  },
  managers: ['gcp'],
  problems,
  site,
  sparesAttachedDisks: true,
  diskDriver: async () => (await import('./storage.ts')).driver,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});
