import type { Answers } from '../../../../shared/common/answers.ts';
import { DAEMON_SET, type Manifest, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import type { Addon } from '../../addons/addon.ts';
import { calico } from '../../addons/calico.ts';
import { cloudController } from '../../addons/cloud-controller.ts';
import { flannel } from '../../addons/flannel.ts';
import { releaseObjects } from '../../addons/upstream.ts';
import { ADDON_RELEASES } from '../../components/addon-releases.ts';
import { cloudConf } from './login.ts';

type Daemons = { template: { spec: { containers: [{ env: { name: string; value: string }[] }] } } };

async function cloudProviderObjects(answers: Answers): Promise<Manifest[]> {
  const objects = await releaseObjects('openstackController', ...ADDON_RELEASES.openstackController.files);
  const daemons = objects.find(({ kind }) => kind === 'DaemonSet')?.spec as Daemons;
  // It names load balancers after this, so two clusters in a project must not share it.
  for (const one of daemons.template.spec.containers[0].env) if (one.name === 'CLUSTER_NAME') one.value = answers.name;
  const ca = answers.variables.OPENSTACK_CACERT;
  const data = secretData({ 'cloud.conf': cloudConf(answers, '/etc/config/ca.crt'), ...(ca && { 'ca.crt': ca }) });
  return [{ ...SECRET, metadata: { name: 'cloud-config', namespace: 'kube-system' }, data }, ...objects];
}

export const addons: Addon[] = [
  calico({ encapsulation: 'vxlan' }),
  flannel(),
  cloudController({
    title: 'OpenStack cloud controller manager',
    releases: {
      30: 'v1.30.3',
      31: 'v1.31.3',
      32: 'v1.32.1',
      33: 'v1.33.1',
      34: 'v1.34.1',
      35: 'v1.35.0',
      36: 'v1.36.0',
    },
    workload: [DAEMON_SET, 'openstack-cloud-controller-manager'],
    image: 'openstack-cloud-controller-manager',
    objects: cloudProviderObjects,
  }),
];
