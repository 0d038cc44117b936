import { defineCloud } from '../cloud/define.ts';
import { discover } from '../ibm/account-questions.ts';
import { problems, QUESTIONS, site } from './questions.ts';

export const powervs = defineCloud({
  info: {
    id: 'powervs',
    title: 'IBM Power Virtual Server',
    summary: 'Power (ppc64le) virtual servers in a workspace that you already have.',
    highlights: [
      'Needs an image and a public network',
      'kube-vip holds the API address',
      'Calico and IBM’s cloud provider',
    ],
    questions: QUESTIONS,
  },
  managers: ['ibmcloud'],
  discover,
  problems,
  deletedWhole: async (_answers, system, signal) =>
    system ? (await import('./workspace.ts')).ownedWorkspaces(system, signal) : [],
  site,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});
