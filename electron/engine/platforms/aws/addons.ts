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
    version: () => 'v1.32.5',
    workload: [DAEMON_SET, 'aws-cloud-controller-manager'],
    image: 'provider-aws/cloud-controller-manager',
    objects: async () =>
      embeddedObjects(
        await upstreamObjects('aws', 'templates/cluster-template.yaml'),
        'cloud-controller-manager-addon',
      ),
  }),
];
