import type { Answers } from '../../../../shared/common/answers.ts';
import { DAEMON_SET, type Manifest, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import type { Addon } from '../../addons/addon.ts';
import { calico } from '../../addons/calico.ts';
import { cloudController } from '../../addons/cloud-controller.ts';
import { flannel } from '../../addons/flannel.ts';
import { upstreamObjects } from '../../addons/upstream.ts';
import { cloudConf } from './login.ts';

type Daemons = { template: { spec: { containers: [{ env: { name: string; value: string }[] }] } } };

async function cloudProviderObjects(answers: Answers): Promise<Manifest[]> {
  const objects = await upstreamObjects('openstack', 'test/e2e/data/ccm/cloud-controller-manager.yaml');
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
    version: () => 'v1.33.0',
    workload: [DAEMON_SET, 'openstack-cloud-controller-manager'],
    image: 'openstack-cloud-controller-manager',
    objects: cloudProviderObjects,
  }),
];
