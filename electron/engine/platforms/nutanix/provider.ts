import { type Answers, billed, free, type Plan } from '../../../../shared/common/answers.ts';
import { billedByPool } from '../../../../shared/common/pools.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import { CONFIG_MAP, type Manifest } from '../../../../shared/node/kube/objects.ts';
import type { ControllerSpec } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';
import { KUBE_VIP, listeningOn, upstreamConfigs } from '../cloud/kube-vip.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import type { Provider } from '../platform.ts';
import { endpointOf, plannedVirtualIp } from '../cloud/virtual-ip.ts';
import { needsOwnNetwork } from '../supplied/exposure.ts';
import { hasSuppliedManager, suppliedManager } from '../supplied/manager.ts';
import { addons, connectionOf, loginSecret, trustBundleBase64, upstreamTemplate } from './addons.ts';
import { diskSizeOf, HONOURS } from './questions.ts';

/** The gates are on in upstream's Deployment, and its templates rely on them. */
const ARGS = ['--feature-gates=DefaultToPlaceholderImageName=true,DefaultToPlaceholderImageUUID=true'];

async function controller(): Promise<ControllerSpec> {
  return {
    ...managerController('nutanix', ARGS),
    program: (signal) => suppliedManager('nutanix', signal),
    needsOwnNetwork: !hasSuppliedManager('nutanix') || (await needsOwnNetwork('nutanix')),
  };
}

function machineDetail({ variables }: Pick<Answers, 'variables'>): string {
  const cores = Number(variables.NUTANIX_MACHINE_VCPU_SOCKET) * Number(variables.NUTANIX_MACHINE_VCPU_PER_SOCKET);
  const size = `${cores} cores, ${variables.NUTANIX_MACHINE_MEMORY_SIZE} of memory and ${diskSizeOf(variables)} of disk`;
  return `${size}, on ${variables.NUTANIX_PRISM_ELEMENT_CLUSTER_NAME}`;
}

function plan(answers: Answers): Plan {
  return {
    resources: [
      billed('Control plane VM', answers.controlPlanes, machineDetail(answers)),
      ...billedByPool('Worker VM', answers, HONOURS, machineDetail),
      free('Category', 1, 'It marks the cluster’s VMs'),
      plannedVirtualIp(answers),
    ],
    addons: [KUBE_VIP],
    mustAdd: [],
  };
}

const API_VERSION = 'infrastructure.cluster.x-k8s.io/v1beta1';

function machineOf({ variables, tags }: Answers): Record<string, unknown> {
  const byName = (name: string | undefined): object => ({ type: 'name', name });
  return {
    cluster: byName(variables.NUTANIX_PRISM_ELEMENT_CLUSTER_NAME),
    image: byName(variables.NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME),
    subnet: [byName(variables.NUTANIX_SUBNET_NAME)],
    bootType: variables.NUTANIX_MACHINE_BOOT_TYPE,
    vcpuSockets: Number(variables.NUTANIX_MACHINE_VCPU_SOCKET),
    vcpusPerSocket: Number(variables.NUTANIX_MACHINE_VCPU_PER_SOCKET),
    memorySize: variables.NUTANIX_MACHINE_MEMORY_SIZE,
    systemDiskSize: diskSizeOf(variables),
    additionalCategories: tags && Object.entries(tags).map(([key, value]) => ({ key, value })),
  };
}

async function template(answers: Answers): Promise<Manifest[]> {
  const { name, variables } = answers;
  const endpoint = endpointOf(answers);
  const bundle = trustBundleBase64(answers);
  const configs = upstreamConfigs(await upstreamTemplate(answers), variables.NUTANIX_SSH_AUTHORIZED_KEY, {
    port: String(endpoint.port),
  });
  const trusted = { name: `${name}-pc-trusted-ca-bundle`, namespace: CLUSTER_NAMESPACE };
  const prismCentral = {
    address: variables.NUTANIX_ENDPOINT,
    ...connectionOf(answers),
    credentialRef: { kind: 'Secret', name },
    additionalTrustBundle: bundle ? { kind: 'ConfigMap', name: trusted.name } : undefined,
  };
  const cluster = await kubeadmCluster(answers, {
    honours: HONOURS,
    infrastructure: {
      apiVersion: API_VERSION,
      kind: 'NutanixCluster',
      spec: { controlPlaneEndpoint: endpoint, prismCentral },
    },
    machineTemplate: { apiVersion: API_VERSION, kind: 'NutanixMachineTemplate' },
    controlPlane: { machine: machineOf(answers), config: configs.controlPlane },
    workers: (pool) => ({ machine: machineOf({ ...answers, variables: pool.variables }), config: configs.workers }),
    node: { name: '{{ ds.meta_data.hostname }}' },
    noProxy: [endpoint.host, variables.NUTANIX_ENDPOINT ?? []].flat(),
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
  addons,
  plan,
  derivedVariables: (answers) => Promise.resolve({ NUTANIX_ADDITIONAL_TRUST_BUNDLE: trustBundleBase64(answers) }),
};
