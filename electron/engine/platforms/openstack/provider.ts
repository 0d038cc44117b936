import { type Answers, billed, free, type Plan } from '../../../../shared/common/answers.ts';
import { componentFile } from '../../components/index.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import { type Manifest, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import type { ControllerSpec } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import type { Provider } from '../platform.ts';
import { addons } from './addons.ts';
import { cloudConf, cloudsYaml, hasLoadBalancer } from './login.ts';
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

function secretName({ name }: Answers): string {
  return `${name}-cloud-config`;
}

function workerFlavor({ variables }: Answers): string | undefined {
  return variables.OPENSTACK_NODE_MACHINE_FLAVOR ?? variables.OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR;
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

async function template(answers: Answers): Promise<Manifest[]> {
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
  });
}

function controller(): ControllerSpec {
  const manager = managerController('openstack');
  const orcImages = (signal: AbortSignal): Promise<string> => componentFile('openstack', 'orc-images.json', signal);
  return { ...manager, manifests: [...(manager.manifests ?? []), orcImages] };
}

function credentials(answers: Answers): Manifest[] {
  const cacert = answers.variables.OPENSTACK_CACERT;
  // Nothing owns this Secret, so a move takes it along only by its label.
  const labels = { 'clusterctl.cluster.x-k8s.io/move': 'true' };
  const data = secretData({ 'clouds.yaml': cloudsYaml(answers), ...(cacert && { cacert }) });
  return [{ ...SECRET, metadata: { name: secretName(answers), namespace: CLUSTER_NAMESPACE, labels }, data }];
}

function plan(answers: Answers): Plan {
  const { variables, controlPlanes, workers } = answers;
  const from = (flavor: string | undefined): string => `${flavor}, from ${variables.OPENSTACK_IMAGE_NAME}`;
  const volume = variables.OPENSTACK_ROOT_VOLUME_GIB;
  return {
    resources: [
      billed('Control plane instance', controlPlanes, from(variables.OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR)),
      billed('Worker instance', workers, from(workerFlavor(answers))),
      billed('Boot volume', volume ? controlPlanes + workers : 0, `${volume} GiB`),
      billed('Load balancer', hasLoadBalancer(answers) ? 1 : 0, 'Octavia, for the API server'),
      billed('Floating IP', 1, 'For the API server'),
      billed('Router', 1, 'To the external network'),
      free('Network and subnet', 1, variables.OPENSTACK_NODE_CIDR ?? ''),
      free('Security group', 2, 'For control planes, and for workers'),
    ],
    addons: [],
    mustAdd: [],
  };
}

export const provider: Provider = {
  controllers: () => Promise.resolve([controller()]),
  credentials: (answers) => Promise.resolve(credentials(answers)),
  template,
  addons,
  plan,
  derivedNames: ['OPENSTACK_CLOUD_YAML_B64', 'OPENSTACK_CLOUD_CACERT_B64', 'OPENSTACK_CLOUD_PROVIDER_CONF_B64'],
  derivedVariables: (answers) =>
    Promise.resolve(
      secretData({
        OPENSTACK_CLOUD_YAML_B64: cloudsYaml(answers),
        // An empty value would be null in upstream's templates.
        OPENSTACK_CLOUD_CACERT_B64: answers.variables.OPENSTACK_CACERT ?? '\n',
        OPENSTACK_CLOUD_PROVIDER_CONF_B64: cloudConf(answers, '/etc/certs/cacert'),
      }),
    ),
};
