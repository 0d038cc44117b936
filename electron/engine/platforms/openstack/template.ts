import type { Answers } from '../../../../shared/common/answers.ts';
import { type Manifest, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import { upstreamObjects } from '../../addons/upstream.ts';
import { calico } from '../../addons/calico.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import { cloudConf, hasLoadBalancer } from './login.ts';
import { nameservers } from './questions.ts';

const API_VERSION = 'infrastructure.cluster.x-k8s.io/v1beta1';

const CALICO_RULE = {
  name: 'VXLAN (Calico)',
  direction: 'ingress',
  etherType: 'IPv4',
  protocol: 'udp',
  portRangeMin: 4789,
  portRangeMax: 4789,
  remoteManagedGroups: ['controlplane', 'worker'],
};

export function secretName({ name }: Answers): string {
  return `${name}-cloud-config`;
}

export function workerFlavor({ variables }: Answers): string | undefined {
  return variables.OPENSTACK_NODE_MACHINE_FLAVOR ?? variables.OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR;
}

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

function machineOf({ variables }: Answers, flavor: string | undefined): Record<string, unknown> {
  const volume = variables.OPENSTACK_ROOT_VOLUME_GIB;
  return {
    flavor,
    image: { filter: { name: variables.OPENSTACK_IMAGE_NAME } },
    sshKeyName: variables.OPENSTACK_SSH_KEY_NAME,
    rootVolume: volume && { sizeGiB: Number(volume) },
  };
}

export async function template(answers: Answers): Promise<Manifest[]> {
  const { variables } = answers;
  const { OPENSTACK_EXTERNAL_NETWORK_ID: external, OPENSTACK_DNS_NAMESERVERS: dns } = variables;
  const spec = {
    identityRef: { name: secretName(answers), cloudName: variables.OPENSTACK_CLOUD },
    apiServerLoadBalancer: hasLoadBalancer(answers) ? { enabled: true } : undefined,
    externalNetwork: external && { id: external },
    managedSubnets: [{ cidr: variables.OPENSTACK_NODE_CIDR, dnsNameservers: dns && nameservers(dns) }],
    managedSecurityGroups: { allNodesSecurityGroupRules: [CALICO_RULE] },
  };
  return kubeadmCluster(answers, {
    infrastructure: { apiVersion: API_VERSION, kind: 'OpenStackCluster', spec },
    machineTemplate: { apiVersion: API_VERSION, kind: 'OpenStackMachineTemplate' },
    controlPlane: { machine: machineOf(answers, variables.OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR) },
    workers: {
      machine: machineOf(answers, workerFlavor(answers)),
      failureDomain: variables.OPENSTACK_FAILURE_DOMAIN,
    },
    node: { name: '{{ local_hostname }}', kubeletArgs: { 'provider-id': "openstack:///'{{ instance_id }}'" } },
    addons: {
      calico: await calico(answers, { encapsulation: 'vxlan' }),
      'cloud-provider': await cloudProviderObjects(answers),
    },
  });
}
