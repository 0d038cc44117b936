import type { Answers } from '../../../../shared/common/answers.ts';
import { DAEMON_SET, type Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Addon } from '../../addons/addon.ts';
import { calico } from '../../addons/calico.ts';
import { cloudController } from '../../addons/cloud-controller.ts';
import { flannel } from '../../addons/flannel.ts';
import { embeddedObjects, upstreamObjects } from '../../addons/upstream.ts';
import { gcfgQuoted } from '../cloud/gcfg.ts';
import { IBM_RELEASES } from '../ibm/cloud-controller.ts';
import { base64Key } from '../ibm/manager.ts';
import { vpcOf } from './questions.ts';

async function cloudProvider(answers: Answers): Promise<Manifest[]> {
  const { IBMACCOUNT_ID, IBMVPC_REGION, IBMVPC_RESOURCEGROUP_NAME = '' } = answers.variables;
  const objects = await upstreamObjects('ibmcloud', 'templates/cluster-template.yaml', {
    CLUSTER_NAME: answers.name,
    IBMACCOUNT_ID,
    IBMVPC_REGION,
    IBMVPC_NAME: vpcOf(answers),
    BASE64_API_KEY: base64Key(answers),
  });
  // Upstream leaves this value unquoted, and a group's name is free text.
  const settings = embeddedObjects(objects, 'ibm-cfg');
  const data = settings[0]?.data as { 'ibm.conf': string };
  data['ibm.conf'] = data['ibm.conf'].replace(
    /(?<=^g2ResourceGroupName =).*/m,
    () => ` ${gcfgQuoted(IBMVPC_RESOURCEGROUP_NAME)}`,
  );
  return [
    ...embeddedObjects(objects, 'ibm-credential'),
    ...settings,
    ...embeddedObjects(objects, 'cloud-controller-manager-addon'),
  ];
}

export const addons: Addon[] = [
  calico({ encapsulation: 'vxlan' }),
  flannel(),
  cloudController({
    title: 'IBM cloud controller manager',
    releases: IBM_RELEASES,
    needs: ['IBMACCOUNT_ID', 'IBMVPC_REGION', 'IBMVPC_RESOURCEGROUP_NAME'],
    isPublic: true,
    workload: [DAEMON_SET, 'ibm-cloud-controller-manager'],
    image: 'powervs-cloud-controller-manager',
    objects: cloudProvider,
  }),
];
