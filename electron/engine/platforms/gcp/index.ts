import { defineCloud } from '../cloud/define.ts';
import { loginFile } from './gcloud.ts';
import { HONOURS, problems, QUESTIONS, site } from './questions.ts';

export const gcp = defineCloud({
  info: {
    id: 'gcp',
    title: 'Google Cloud',
    summary: 'Compute Engine instances in a VPC network, behind a load balancer.',
    highlights: ['Takes a gcloud login or a key', 'Needs an image of your own', 'Calico and Google’s cloud provider'],
    questions: QUESTIONS,
    honours: HONOURS,
  },
  managers: ['gcp'],
  login: async (known, env) => (await import('./find.ts')).loginAnswers(known, env),
  loginFiles: ({ variables }) => (variables.GCP_KEY_FORM === 'gcloud' ? [loginFile()] : []),
  problems,
  site,
  sparesAttachedDisks: true,
  diskDriver: async () => (await import('./storage.ts')).driver,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});
