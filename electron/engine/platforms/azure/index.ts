import { defineCloud } from '../cloud/define.ts';
import { ownedGroups } from './owned-groups.ts';
import { problems, QUESTIONS, site } from './questions.ts';

export const azure = defineCloud({
  info: {
    id: 'azure',
    title: 'Microsoft Azure',
    summary: 'Virtual machines in a resource group of their own, behind a load balancer.',
    highlights: ['Needs a service principal', 'Client secret or certificate', 'Calico and Azure’s cloud provider'],
    questions: QUESTIONS,
  },
  managers: ['azure', 'aso'],
  aliases: { AZURE_CLIENT_ID_USER_ASSIGNED_IDENTITY: 'AZURE_CLIENT_ID' },
  problems,
  site,
  sparesAttachedDisks: true,
  deletedWhole: ownedGroups,
  diskDriver: async () => (await import('./storage.ts')).driver,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});
