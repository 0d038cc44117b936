import { DAEMON_SET } from '../../../../shared/node/kube/objects.ts';
import type { Addon } from '../../addons/addon.ts';
import { calico } from '../../addons/calico.ts';
import { cloudController } from '../../addons/cloud-controller.ts';
import { flannel } from '../../addons/flannel.ts';
import { embeddedObjects, upstreamObjects } from '../../addons/upstream.ts';

export const addons: Addon[] = [
  calico(),
  flannel(),
  cloudController({
    title: 'AWS cloud controller manager',
    releases: {
      30: 'v1.30.9',
      31: 'v1.31.8',
      32: 'v1.32.5',
      33: 'v1.33.2',
      34: 'v1.34.0',
      35: 'v1.35.0',
      36: 'v1.36.1',
    },
    isPublic: true,
    workload: [DAEMON_SET, 'aws-cloud-controller-manager'],
    image: 'provider-aws/cloud-controller-manager',
    objects: async () =>
      embeddedObjects(
        await upstreamObjects('aws', 'templates/cluster-template.yaml'),
        'cloud-controller-manager-addon',
      ),
  }),
];
