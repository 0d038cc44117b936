import { join } from 'node:path';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import { AS_NODE } from '../../../../shared/node/process/environment.ts';
import { managerController } from '../../system/manager-controller.ts';
import { MANAGER_HEALTH, NO_CRD_MIGRATION } from '../../system/controller-spec.ts';
import { cacheFolder } from '../../components/cache.ts';
import { namesIn } from '../../../../shared/node/storage/files.ts';
import type { Platform } from '../platform.ts';
import { localCrds } from './crds.ts';
import { bundlePath } from '../../paths/installation.ts';
import { LocalMachine, machineFolder } from './host/machine.ts';
import { localManifests } from './manifests.ts';
import { LOCAL_INFO, localProblems } from './questions.ts';

const NODE_COMPONENTS = ['containerd', 'cni', 'images'] as const;

const machinesIn = (folder: string): string => join(folder, 'machines');

const machineOf = (folder: string, name: string): LocalMachine =>
  new LocalMachine(machineFolder(machinesIn(folder), CLUSTER_NAMESPACE, name));

export const local: Platform = {
  info: LOCAL_INFO,
  environmentVariables: ['POD_CIDR', 'SERVICE_CIDR'],
  timeLimit: 'timeout',
  problems: localProblems,
  manifests: async (answers) => localManifests(answers),
  components: ({ workers }) => ['etcd', 'kubernetes', 'cluster-api', ...(workers > 0 ? NODE_COMPONENTS : [])],
  // Every command loads this file, and only a create needs the checks.
  checks: async (answers) => (await import('./checks.ts')).localChecks(answers),

  controllers: async ({ folder, purpose }) => [
    managerController('cluster-api', [
      // The limit protects cloud APIs; here it would only add seconds.
      '--feature-gates=ReconcilerRateLimiting=false',
      NO_CRD_MIGRATION,
    ]),
    {
      name: 'local-provider',
      program: process.execPath,
      args: [
        bundlePath('local-provider.mjs'),
        '--kubeconfig={{kubeconfig}}',
        '--health-addr={{healthAddress}}',
        `--machines=${machinesIn(folder)}`,
        ...(purpose === 'delete' ? ['--no-launch'] : []),
      ],
      env: { ...AS_NODE, SLIPWAY_CACHE: cacheFolder() },
      manifests: [localCrds(LOCAL_INFO.defaults.kubernetesVersion)],
      hasPinnedCrds: true,
      health: MANAGER_HEALTH,
    },
  ],

  host: machineOf,
  images: ({ folder, answers }) => machineOf(folder, answers.name).images(),

  async sweep(folder, signal) {
    for (const name of await namesIn(machinesIn(folder))) {
      await new LocalMachine(join(machinesIn(folder), name)).destroy(signal);
    }
  },
};
