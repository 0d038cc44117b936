import { defineCloud } from '../cloud/define.ts';
import { discover } from '../ibm/account-questions.ts';
import { HONOURS, problems, QUESTIONS, site } from './questions.ts';

export const ibmcloud = defineCloud({
  info: {
    id: 'ibmcloud',
    title: 'IBM Cloud VPC',
    summary: 'Virtual server instances in a VPC of their own, behind a load balancer.',
    highlights: ['Needs an API key', 'Needs a custom image', 'Calico and IBM’s cloud provider'],
    questions: QUESTIONS,
    honours: HONOURS,
  },
  managers: ['ibmcloud'],
  discover,
  problems,
  site,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});
