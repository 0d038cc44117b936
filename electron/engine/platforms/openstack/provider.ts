import { type Answers, billed, free, type Plan, type PlannedResource } from '../../../../shared/common/answers.ts';
import { billedByPool, type ResolvedPool, resolvedPools } from '../../../../shared/common/pools.ts';
import { componentFile } from '../../components/index.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import { type Manifest, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import type { ControllerSpec } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import type { Provider } from '../platform.ts';
import { addons } from './addons.ts';
import { cloudConf, cloudsYaml, hasLoadBalancer } from './login.ts';
import { CONTROL_PLANE_FLAVOR, HONOURS, imageFilter, nameservers, ROOT_VOLUME } from './questions.ts';
import { managedSecurityGroups } from './security-groups.ts';

const API_VERSION = 'infrastructure.cluster.x-k8s.io/v1beta1';

function secretName({ name }: Answers): string {
  return `${name}-cloud-config`;
}

function flavorOf({ machineType, variables }: ResolvedPool): string | undefined {
  return machineType ?? variables[CONTROL_PLANE_FLAVOR];
}

function machineOf(answers: Answers, flavor: string | undefined): Record<string, unknown> {
  const { [ROOT_VOLUME]: volume, OPENSTACK_SSH_KEY_NAME: sshKeyName } = answers.variables;
  return {
    flavor,
    image: { filter: imageFilter(answers) },
    sshKeyName,
    rootVolume: volume && { sizeGiB: Number(volume) },
  };
}

/** The provider deletes a network and a router only where there are `managedSubnets`. */
function networkOf({ variables }: Answers): Record<string, unknown> {
  const { OPENSTACK_SUBNET_ID: subnet, OPENSTACK_ROUTER_ID: router, OPENSTACK_DNS_NAMESERVERS: dns } = variables;
  if (subnet) return { subnets: [{ id: subnet }], router: router && { id: router } };
  return { managedSubnets: [{ cidr: variables.OPENSTACK_NODE_CIDR, dnsNameservers: dns && nameservers(dns) }] };
}

/** The provider adds the subnet's range and the router's address, from which the cluster's own machines come. */
function loadBalancerOf({ apiAllowedRanges: allowedCIDRs = [] }: Answers): Record<string, unknown> {
  // Octavia's default may be OVN, which takes no ranges.
  return { enabled: true, ...(allowedCIDRs.length > 0 && { allowedCIDRs, provider: 'amphora' }) };
}

async function template(answers: Answers): Promise<Manifest[]> {
  const { variables, tags } = answers;
  const external = variables.OPENSTACK_EXTERNAL_NETWORK_ID;
  const spec = {
    identityRef: { name: secretName(answers), cloudName: variables.OPENSTACK_CLOUD },
    apiServerLoadBalancer: hasLoadBalancer(answers) ? loadBalancerOf(answers) : undefined,
    apiServerFloatingIP: variables.OPENSTACK_API_SERVER_FLOATING_IP,
    externalNetwork: external && { id: external },
    ...networkOf(answers),
    managedSecurityGroups: managedSecurityGroups(answers),
    tags: tags && Object.entries(tags).map((pair) => pair.join('=')),
  };
  return kubeadmCluster(answers, {
    infrastructure: { apiVersion: API_VERSION, kind: 'OpenStackCluster', spec },
    machineTemplate: { apiVersion: API_VERSION, kind: 'OpenStackMachineTemplate' },
    honours: HONOURS,
    controlPlane: { machine: machineOf(answers, variables[CONTROL_PLANE_FLAVOR]) },
    workers: (pool) => ({ machine: machineOf({ ...answers, variables: pool.variables }, flavorOf(pool)) }),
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

function bootVolumes(answers: Answers): PlannedResource[] {
  const sizes = [
    { size: answers.controlPlanes, diskGiB: Number(answers.variables[ROOT_VOLUME] ?? 0) },
    ...resolvedPools(answers, HONOURS),
  ].flatMap(({ size, diskGiB }) => (diskGiB ? { size, diskGiB } : []));
  return [...Map.groupBy(sizes, ({ diskGiB }) => diskGiB)].map(([diskGiB, groups]) => {
    const count = groups.reduce((sum, { size }) => sum + size, 0);
    return billed('Boot volume', count, `${diskGiB} GiB`);
  });
}

function plan(answers: Answers): Plan {
  const { variables, controlPlanes } = answers;
  const from = (flavor: string | undefined): string => `${flavor}, from ${variables.OPENSTACK_IMAGE_NAME}`;
  const networks = variables.OPENSTACK_SUBNET_ID ? 0 : 1;
  return {
    resources: [
      billed('Control plane instance', controlPlanes, from(variables[CONTROL_PLANE_FLAVOR])),
      ...billedByPool('Worker instance', answers, HONOURS, (pool) => from(flavorOf(pool))),
      ...bootVolumes(answers),
      billed('Load balancer', hasLoadBalancer(answers) ? 1 : 0, 'Octavia, for the API server'),
      billed('Floating IP', variables.OPENSTACK_API_SERVER_FLOATING_IP ? 0 : 1, 'For the API server'),
      billed('Router', networks, 'To the external network'),
      free('Network and subnet', networks, variables.OPENSTACK_NODE_CIDR ?? ''),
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
