import { defineCloud } from '../cloud/define.ts';
import { site } from './network.ts';
import { ownedGroups } from './owned-groups.ts';
import { problems, whyUnmovable } from './problems.ts';
import { HONOURS, QUESTIONS } from './questions.ts';

export const azure = defineCloud({
  info: {
    id: 'azure',
    title: 'Microsoft Azure',
    summary: 'Virtual machines in a resource group of their own, behind a load balancer.',
    highlights: [
      'Your az login or a service principal',
      'A new network or one of yours',
      'Calico and Azure’s cloud provider',
    ],
    questions: QUESTIONS,
    honours: HONOURS,
  },
  managers: ['azure', 'aso'],
  aliases: { AZURE_CLIENT_ID_USER_ASSIGNED_IDENTITY: 'AZURE_CLIENT_ID' },
  login: async (known, env) => (await import('./login-profile.ts')).loginAnswers(known, env),
  whyUnmovable,
  problems,
  site,
  sparesAttachedDisks: true,
  deletedWhole: ownedGroups,
  diskDriver: async () => (await import('./storage.ts')).driver,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});
