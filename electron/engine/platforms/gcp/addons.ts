import type { Answers } from '../../../../shared/common/answers.ts';
import { DAEMON_SET, type Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Addon } from '../../addons/addon.ts';
import { calico } from '../../addons/calico.ts';
import { cloudController } from '../../addons/cloud-controller.ts';
import { flannel } from '../../addons/flannel.ts';
import { podOf, setFlags, upstreamObjects } from '../../addons/upstream.ts';

async function cloudProvider({ variables }: Answers): Promise<Manifest[]> {
  const objects = await upstreamObjects('gcp', 'test/e2e/data/ccm/gce-cloud-controller-manager.yaml');
  setFlags(podOf(objects, 'cloud-controller-manager'), { 'cluster-cidr': variables.POD_CIDR ?? '' });
  return objects;
}

export const addons: Addon[] = [
  calico(),
  flannel(),
  cloudController({
    title: 'Google Cloud controller manager',
    version: ({ variables }) => variables.CCM_VERSION ?? 'v35.1.3',
    workload: [DAEMON_SET, 'cloud-controller-manager'],
    image: 'cloud-provider-gcp/cloud-controller-manager',
    objects: cloudProvider,
  }),
];
