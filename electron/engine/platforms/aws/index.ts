import { defineCloud } from '../cloud/define.ts';
import { awsProblems, site } from './problems.ts';
import { HONOURS, QUESTIONS } from './questions.ts';

export const aws = defineCloud({
  info: {
    id: 'aws',
    title: 'Amazon Web Services',
    summary: 'EC2 instances in a VPC, behind a network load balancer.',
    highlights: ['Profiles, SSO or access keys', 'A new VPC or one of yours', 'Billed by AWS'],
    questions: QUESTIONS,
    honours: HONOURS,
  },
  managers: ['aws'],
  aliases: { AWS_DEFAULT_REGION: 'AWS_REGION', AWS_DEFAULT_PROFILE: 'AWS_PROFILE' },
  problems: awsProblems,
  sparesAttachedDisks: true,
  site,
  diskDriver: async () => (await import('./storage.ts')).driver,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});
