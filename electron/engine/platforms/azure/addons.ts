import type { Answers } from '../../../../shared/common/answers.ts';
import { DEPLOYMENT, type Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Addon } from '../../addons/addon.ts';
import { calico } from '../../addons/calico.ts';
import { cloudController } from '../../addons/cloud-controller.ts';
import { flannel } from '../../addons/flannel.ts';
import { named, podOf, setFlags, upstreamObjects } from '../../addons/upstream.ts';
import { minorOf } from '../../addons/versions.ts';

/** Azure's network carries 1400 bytes, and VXLAN takes 50 of them. */
const POD_MTU = 1350;
export const CLOUD_CONFIG = '/etc/kubernetes/azure.json';
const CONTROL_PLANE = 'node-role.kubernetes.io/control-plane';

/** Upstream's example manifests, with the settings that its Helm chart gives a Cluster API cluster. */
async function cloudProvider({ name, kubernetesVersion, variables }: Answers): Promise<Manifest[]> {
  const objects = [
    ...(await upstreamObjects('azureCloudProvider', 'examples/out-of-tree/cloud-controller-manager.yaml')),
    ...(await upstreamObjects('azureCloudProvider', 'examples/out-of-tree/cloud-node-manager.yaml')),
  ];
  const manager = podOf(objects, 'cloud-controller-manager');
  manager.nodeSelector = { [CONTROL_PLANE]: '' };
  // Microsoft publishes the releases from v1.32 on in a second repository.
  for (const one of [manager, podOf(objects, 'cloud-node-manager')].flatMap(({ containers }) => containers))
    if (minorOf(kubernetesVersion) >= 32) one.image = one.image.replace('/oss/', '/oss/v2/');
  // The provider writes the settings to each machine, in place of the example's Secret.
  manager.volumes = manager.volumes?.filter((volume) => volume.name !== 'cloud-config');
  const [container] = manager.containers;
  container.volumeMounts = container.volumeMounts?.filter((mount) => mount.name !== 'cloud-config');
  setFlags(manager, {
    'cloud-config': CLOUD_CONFIG,
    'cluster-name': name,
    'cluster-cidr': variables.POD_CIDR ?? '',
  });
  // Two would want the same port of their control plane.
  Object.assign(named(objects, ['Deployment'], 'cloud-controller-manager').spec as object, {
    strategy: { type: 'Recreate' },
  });
  return objects.filter(({ kind, metadata }) => kind !== 'Secret' && metadata.name !== 'cloud-node-manager-windows');
}

export const addons: Addon[] = [
  calico({ encapsulation: 'vxlan', mtu: POD_MTU }),
  flannel({ mtu: POD_MTU }),
  cloudController({
    title: 'Azure cloud controller manager and node manager',
    releases: {
      30: 'v1.30.15',
      31: 'v1.31.12',
      32: 'v1.32.17',
      33: 'v1.33.12',
      34: 'v1.34.10',
      35: 'v1.35.5',
      36: 'v1.36.1',
    },
    isPublic: true,
    workload: [DEPLOYMENT, 'cloud-controller-manager'],
    image: '/azure-cloud-',
    objects: cloudProvider,
  }),
];
