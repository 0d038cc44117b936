import { AS_NODE, type Environment } from '../../../../shared/node/process/environment.ts';
import { cacheFolder } from '../../components/cache.ts';
import { nodeComponents } from '../../components/node-payload.ts';
import { ADDON_COMPONENTS } from '../../components/pins.ts';
import { bundlePath } from '../../paths/installation.ts';
import { MANAGER_HEALTH } from '../../system/controller-spec.ts';
import { KUBEADM_MANAGERS, kubeadmControllers } from '../kubeadm/controllers.ts';
import type { Platform } from '../platform.ts';
import { sshCrds } from './crds.ts';
import { SSH_INFO, sshProblems } from './questions.ts';

/**
 * The rate limit protects cloud APIs. The preflight checks would keep the workers from being made while the first
 * control plane boots, and are tried again only every 15 s.
 */
const GATES = 'ReconcilerRateLimiting=false,MachineSetPreflightChecks=false';

/** `ssh` needs the user's agent, and a ProxyCommand may need anything. A controller's values may hold no `{{name}}`. */
function userEnvironment(): Environment {
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      value === undefined || value.includes('{{') ? [] : [[name, value]],
    ),
  );
}

export const ssh: Platform = {
  info: SSH_INFO,
  // A stray VIRTUAL_IP or SSH_CONFIG in a shell is more likely meant for something else.
  environmentVariables: ['POD_CIDR', 'SERVICE_CIDR'],
  timeLimit: 'cloud-timeout',
  machines: {
    managers: [],
    reportsBootstrap: true,
    fleet: async () => (await import('./fleet.ts')).fleet,
    inPlace: async () => (await import('./in-place.ts')).inPlace,
  },
  problems: sshProblems,
  components: ({ kubernetesVersion }) => {
    const forHosts = kubernetesVersion ? [...nodeComponents(kubernetesVersion), ...ADDON_COMPONENTS] : [];
    return [...new Set(['etcd', 'kubernetes', ...KUBEADM_MANAGERS, ...forHosts] as const)];
  },
  addons: async () => (await import('./addons.ts')).SSH_ADDONS,
  images: async (cluster) => (await import('./node-images.ts')).sshImages(cluster),
  manifests: async (answers, id) => (await import('./manifests.ts')).sshManifests(answers, id),

  controllers: async ({ folder, answers, purpose }) => [
    ...kubeadmControllers(GATES),
    {
      name: 'ssh-provider',
      program: process.execPath,
      args: [
        bundlePath('ssh-provider.mjs'),
        '--kubeconfig={{kubeconfig}}',
        '--health-addr={{healthAddress}}',
        `--state-folder=${folder}`,
        ...(answers?.variables.SSH_CONFIG ? [`--ssh-config=${answers.variables.SSH_CONFIG}`] : []),
        ...(purpose === 'delete' ? ['--no-provision'] : []),
      ],
      env: { ...userEnvironment(), ...AS_NODE, SLIPWAY_CACHE: cacheFolder() },
      manifests: [sshCrds()],
      hasPinnedCrds: true,
      health: MANAGER_HEALTH,
    },
  ],
};
