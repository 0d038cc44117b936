import type { Kube } from '../../../../shared/node/kube/client.ts';
import type { Kind, KubeObject } from '../../../../shared/node/kube/objects.ts';
import { defineCloud } from '../cloud/define.ts';
import { discover } from '../ibm/account-questions.ts';
import type { DiskHolder } from '../platform.ts';
import { HONOURS, problems, QUESTIONS, site } from './questions.ts';

const POWERVS_CLUSTER: Kind = { apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta3', kind: 'IBMPowerVSCluster' };

interface PowerVsCluster extends KubeObject {
  status?: { serviceInstance?: { id?: string; controllerCreated?: boolean } };
}

/** A user's template can have the provider make the workspace, which it then deletes with all its volumes. */
async function ownedWorkspaces(system: Kube, signal: AbortSignal): Promise<DiskHolder[]> {
  const { items } = await system.list<PowerVsCluster>(POWERVS_CLUSTER, undefined, signal);
  return items
    .flatMap(({ status }) => (status?.serviceInstance?.controllerCreated ? [status.serviceInstance.id] : []))
    .map((id) => ({ title: `the workspace ${id}`, holds: (diskId) => !diskId.includes(':/') }));
}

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
    honours: HONOURS,
  },
  managers: ['ibmcloud'],
  discover,
  problems,
  deletedWhole: async (_answers, system, signal) => (system ? ownedWorkspaces(system, signal) : []),
  site,
  provider: async () => (await import('./provider.ts')).provider,
  api: async () => (await import('./account.ts')).account,
});
