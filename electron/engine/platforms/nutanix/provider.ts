import { type Answers, billed, free, type Plan } from '../../../../shared/common/answers.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import { base64, CONFIG_MAP, type Manifest, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import { embeddedObjects, named, upstreamObjects } from '../../addons/upstream.ts';
import type { ControllerSpec } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';
import { calico, CALICO } from '../../addons/calico.ts';
import { listeningOn, upstreamConfigs } from '../cloud/kube-vip.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import type { Provider } from '../platform.ts';
import { endpointOf, plannedVirtualIp } from '../cloud/virtual-ip.ts';
import { needsOwnNetwork } from '../supplied/exposure.ts';
import { hasSuppliedManager, suppliedManager } from '../supplied/manager.ts';
import { trustBundleOf } from './questions.ts';

/** The gates are on in upstream's Deployment, and its templates rely on them. */
const ARGS = ['--feature-gates=DefaultToPlaceholderImageName=true,DefaultToPlaceholderImageUUID=true'];

async function controller(): Promise<ControllerSpec> {
  return {
    ...managerController('nutanix', ARGS),
    program: (signal) => suppliedManager('nutanix', signal),
    needsOwnNetwork: !hasSuppliedManager('nutanix') || (await needsOwnNetwork('nutanix')),
  };
}

function plan(answers: Answers): Plan {
  const { variables } = answers;
  const cores = Number(variables.NUTANIX_MACHINE_VCPU_SOCKET) * Number(variables.NUTANIX_MACHINE_VCPU_PER_SOCKET);
  const size = `${cores} cores, ${variables.NUTANIX_MACHINE_MEMORY_SIZE} of memory and ${variables.NUTANIX_SYSTEMDISK_SIZE} of disk`;
  const detail = `${size}, on ${variables.NUTANIX_PRISM_ELEMENT_CLUSTER_NAME}`;
  return {
    resources: [
      billed('Control plane VM', answers.controlPlanes, detail),
      billed('Worker VM', answers.workers, detail),
      free('Category', 1, 'It marks the cluster’s VMs'),
      plannedVirtualIp(answers),
    ],
    addons: [CALICO, 'Nutanix cloud controller manager', 'kube-vip'],
    mustAdd: [],
  };
}

const API_VERSION = 'infrastructure.cluster.x-k8s.io/v1beta1';
const SETTINGS = 'nutanix_config.json';

/** The provider and the cloud controller manager read the same form. */
function loginSecret({ variables }: Answers, name: string, namespace: string): Manifest {
  const prismCentral = { username: variables.NUTANIX_USER, password: variables.NUTANIX_PASSWORD };
  const credentials = JSON.stringify([{ type: 'basic_auth', data: { prismCentral } }]);
  return { ...SECRET, metadata: { name, namespace }, data: secretData({ credentials }) };
}

function trustBundleBase64(answers: Answers): string {
  return base64(trustBundleOf(answers) ?? '');
}

function machineOf({ variables }: Answers): Record<string, unknown> {
  const byName = (name: string | undefined): object => ({ type: 'name', name });
  return {
    cluster: byName(variables.NUTANIX_PRISM_ELEMENT_CLUSTER_NAME),
    image: byName(variables.NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME),
    subnet: [byName(variables.NUTANIX_SUBNET_NAME)],
    bootType: variables.NUTANIX_MACHINE_BOOT_TYPE,
    vcpuSockets: Number(variables.NUTANIX_MACHINE_VCPU_SOCKET),
    vcpusPerSocket: Number(variables.NUTANIX_MACHINE_VCPU_PER_SOCKET),
    memorySize: variables.NUTANIX_MACHINE_MEMORY_SIZE,
    systemDiskSize: variables.NUTANIX_SYSTEMDISK_SIZE,
  };
}

/** Upstream's settings are JSON, where these two must not be text. */
function cloudProviderObjects(
  upstream: readonly Manifest[],
  connection: { port: number; insecure: boolean },
): Manifest[] {
  const objects = embeddedObjects(upstream, 'nutanix-ccm');
  const data = named(objects, ['ConfigMap'], 'nutanix-config').data as Record<typeof SETTINGS, string>;
  const settings = JSON.parse(data[SETTINGS]) as { prismCentral: object };
  data[SETTINGS] = JSON.stringify({ ...settings, prismCentral: { ...settings.prismCentral, ...connection } }, null, 2);
  return objects;
}

async function template(answers: Answers): Promise<Manifest[]> {
  const { name, variables } = answers;
  const { NUTANIX_ENDPOINT, NUTANIX_PORT, NUTANIX_INSECURE } = variables;
  const endpoint = endpointOf(answers);
  const bundle = trustBundleBase64(answers);
  const upstream = await upstreamObjects('nutanix', 'templates/cluster-template.yaml', {
    NUTANIX_ENDPOINT,
    NUTANIX_ADDITIONAL_TRUST_BUNDLE: bundle || undefined,
    CONTROL_PLANE_ENDPOINT_IP: endpoint.host,
    // Its commands keep this version through every upgrade. Before 1.33 they add a flag that 1.33 refuses.
    KUBERNETES_VERSION: 'v1.33.0',
  });
  const configs = upstreamConfigs(upstream, variables.NUTANIX_SSH_AUTHORIZED_KEY, { port: String(endpoint.port) });
  const trusted = { name: `${name}-pc-trusted-ca-bundle`, namespace: CLUSTER_NAMESPACE };
  const connection = { port: Number(NUTANIX_PORT), insecure: NUTANIX_INSECURE === 'true' };
  const prismCentral = {
    address: NUTANIX_ENDPOINT,
    ...connection,
    credentialRef: { kind: 'Secret', name },
    additionalTrustBundle: bundle ? { kind: 'ConfigMap', name: trusted.name } : undefined,
  };
  const machine = machineOf(answers);
  const cloudProvider = [
    loginSecret(answers, 'nutanix-creds', 'kube-system'),
    ...cloudProviderObjects(upstream, connection),
  ];
  const cluster = await kubeadmCluster(answers, {
    infrastructure: {
      apiVersion: API_VERSION,
      kind: 'NutanixCluster',
      spec: { controlPlaneEndpoint: endpoint, prismCentral },
    },
    machineTemplate: { apiVersion: API_VERSION, kind: 'NutanixMachineTemplate' },
    controlPlane: { machine, config: configs.controlPlane },
    workers: { machine, config: configs.workers },
    node: { name: '{{ ds.meta_data.hostname }}' },
    addons: { calico: await calico(answers), 'cloud-provider': cloudProvider },
  });
  return [
    ...(bundle ? [{ ...CONFIG_MAP, metadata: trusted, binaryData: { 'ca.crt': bundle } }] : []),
    ...listeningOn(endpoint.port, cluster),
  ];
}

export const provider: Provider = {
  controllers: async () => [await controller()],
  credentials: (answers) => Promise.resolve([loginSecret(answers, answers.name, CLUSTER_NAMESPACE)]),
  template,
  plan,
  derivedVariables: (answers) => Promise.resolve({ NUTANIX_ADDITIONAL_TRUST_BUNDLE: trustBundleBase64(answers) }),
};
