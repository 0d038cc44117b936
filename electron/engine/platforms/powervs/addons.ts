import type { Answers } from '../../../../shared/common/answers.ts';
import { DAEMON_SET, type Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Addon } from '../../addons/addon.ts';
import { calico } from '../../addons/calico.ts';
import { cloudController } from '../../addons/cloud-controller.ts';
import { flannel } from '../../addons/flannel.ts';
import { embeddedObjects, upstreamObjects } from '../../addons/upstream.ts';
import { IBM_RELEASES } from '../ibm/cloud-controller.ts';
import { base64Key } from '../ibm/manager.ts';
import { regionOfZone } from './questions.ts';

const CLOUD_PROVIDER = ['ibmpowervs-credential', 'ibmpowervs-cfg', 'cloud-controller-manager-addon'];

function regionOf({ variables }: Answers): string {
  return variables.IBMPOWERVS_REGION ?? regionOfZone(variables.IBMPOWERVS_ZONE ?? '');
}

/** It holds the cloud controller manager, and the machines' configuration too. */
export function upstreamTemplate(answers: Answers): Promise<Manifest[]> {
  const { IBMACCOUNT_ID, IBMPOWERVS_SERVICE_INSTANCE_ID, IBMPOWERVS_ZONE } = answers.variables;
  const { IBMPOWERVS_VIP, IBMPOWERVS_VIP_CIDR } = answers.variables;
  return upstreamObjects('ibmcloud', 'templates/cluster-template-powervs.yaml', {
    CLUSTER_NAME: answers.name,
    BASE64_API_KEY: base64Key(answers),
    IBMPOWERVS_REGION: regionOf(answers),
    IBMACCOUNT_ID,
    IBMPOWERVS_SERVICE_INSTANCE_ID,
    IBMPOWERVS_ZONE,
    IBMPOWERVS_VIP,
    IBMPOWERVS_VIP_CIDR,
  });
}

async function cloudProvider(answers: Answers): Promise<Manifest[]> {
  const upstream = await upstreamTemplate(answers);
  return CLOUD_PROVIDER.flatMap((name) => embeddedObjects(upstream, name));
}

export const addons: Addon[] = [
  calico({ encapsulation: 'vxlan' }),
  flannel(),
  cloudController({
    title: 'IBM cloud controller manager',
    releases: IBM_RELEASES,
    needs: ['IBMACCOUNT_ID', 'IBMPOWERVS_SERVICE_INSTANCE_ID', 'IBMPOWERVS_ZONE'],
    isPublic: true,
    workload: [DAEMON_SET, 'ibmpowervs-cloud-controller-manager'],
    image: 'powervs-cloud-controller-manager',
    objects: cloudProvider,
  }),
];
