import { type Answers, billed, type Plan } from '../../../../shared/common/answers.ts';
import { billedByPool } from '../../../../shared/common/pools.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import { type KubeObject, type Manifest, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import { type ControllerSpec, NO_CRD_MIGRATION } from '../../system/controller-spec.ts';
import { managerController } from '../../system/manager-controller.ts';
import { KUBE_VIP, listeningOn, upstreamConfigs } from '../cloud/kube-vip.ts';
import { kubeadmCluster } from '../kubeadm/cluster.ts';
import type { Provider } from '../platform.ts';
import { endpointOf, plannedVirtualIp } from '../cloud/virtual-ip.ts';
import { addons, cloudProvider, upstreamTemplate } from './addons.ts';
import { cloneVariables } from './groups.ts';
import { HONOURS, tagIdsOf } from './questions.ts';
import { bareHost, parseServer, serverOf, thumbprintOf } from './server.ts';

const API_VERSION = 'infrastructure.cluster.x-k8s.io/v1beta2';

/** It takes the VSphereCluster's thumbprint, which unlike its own can be changed when a certificate is renewed. */
function machineOf(answers: Answers, pool?: string): Record<string, unknown> {
  const variables = cloneVariables(answers, pool);
  const tagIDs = tagIdsOf(variables);
  return {
    server: serverOf(answers).host,
    datacenter: variables.VSPHERE_DATACENTER,
    resourcePool: variables.VSPHERE_RESOURCE_POOL,
    datastore: variables.VSPHERE_DATASTORE,
    storagePolicyName: variables.VSPHERE_STORAGE_POLICY,
    folder: variables.VSPHERE_FOLDER,
    template: variables.VSPHERE_TEMPLATE,
    cloneMode: variables.VSPHERE_CLONE_MODE,
    numCPUs: Number(variables.VSPHERE_NUM_CPUS),
    memoryMiB: Number(variables.VSPHERE_MEM_MIB),
    diskGiB: Number(variables.VSPHERE_DISK_GIB),
    network: { devices: [{ networkName: variables.VSPHERE_NETWORK, dhcp4: true }] },
    tagIDs: tagIDs.length > 0 ? tagIDs : undefined,
    os: 'Linux',
    powerOffMode: 'trySoft',
  };
}

async function template(answers: Answers): Promise<Manifest[]> {
  const { variables } = answers;
  const endpoint = endpointOf(answers);
  const configs = upstreamConfigs(await upstreamTemplate(answers), variables.VSPHERE_SSH_AUTHORIZED_KEY, {
    address: endpoint.host,
    port: String(endpoint.port),
    vip_interface: variables.VIP_NETWORK_INTERFACE ?? '',
  });
  const cluster = await kubeadmCluster(answers, {
    honours: HONOURS,
    infrastructure: {
      apiVersion: API_VERSION,
      kind: 'VSphereCluster',
      spec: {
        server: serverOf(answers).host,
        thumbprint: thumbprintOf(answers),
        identityRef: { kind: 'Secret', name: answers.name },
        controlPlaneEndpoint: endpoint,
      },
    },
    machineTemplate: { apiVersion: API_VERSION, kind: 'VSphereMachineTemplate' },
    controlPlane: { machine: machineOf(answers), config: configs.controlPlane },
    workers: ({ name }) => ({ machine: machineOf(answers, name), config: configs.workers }),
    node: { name: '{{ local_hostname }}', criSocket: '/var/run/containerd/containerd.sock' },
    noProxy: [endpoint.host, bareHost(serverOf(answers))],
  });
  return listeningOn(endpoint.port, cluster);
}

function credentials({ name, variables }: Answers): Manifest[] {
  const data = secretData({ username: variables.VSPHERE_USERNAME ?? '', password: variables.VSPHERE_PASSWORD ?? '' });
  return [{ ...SECRET, metadata: { name, namespace: CLUSTER_NAMESPACE }, data }];
}

function plan(answers: Answers): Plan {
  function detail(pool?: string): string {
    const variables = cloneVariables(answers, pool);
    const { VSPHERE_NUM_CPUS, VSPHERE_MEM_MIB, VSPHERE_TEMPLATE, VSPHERE_DATACENTER } = variables;
    const disk = variables.VSPHERE_CLONE_MODE === 'fullClone' ? ` with a ${variables.VSPHERE_DISK_GIB} GiB disk` : '';
    return `${VSPHERE_NUM_CPUS} CPUs and ${VSPHERE_MEM_MIB} MiB${disk}, cloned from ${VSPHERE_TEMPLATE} in ${VSPHERE_DATACENTER}`;
  }
  return {
    resources: [
      billed('Control plane VM', answers.controlPlanes, detail()),
      ...billedByPool('Worker VM', answers, HONOURS, ({ name }) => detail(name)),
      plannedVirtualIp(answers),
    ],
    addons: [KUBE_VIP],
    mustAdd: [],
  };
}

function controller(): ControllerSpec {
  const manager = managerController('vsphere', [
    '--leader-elect=false',
    NO_CRD_MIGRATION,
    '--credentials-file={{certDir}}/fallback.yaml',
  ]);
  // With nothing to fall back on, it signs in with a cluster's own Secret or not at all.
  return { ...manager, files: () => Promise.resolve({ 'fallback.yaml': '{}' }) };
}

interface Connecting extends KubeObject {
  spec: { server?: string; thumbprint?: string };
}

/** After vCenter's certificate is renewed. A VM that is being deleted no longer follows its cluster, so each is told. */
async function adoptThumbprint(kube: Kube, answers: Answers, signal: AbortSignal): Promise<void> {
  const [{ host }, thumbprint] = [serverOf(answers), thumbprintOf(answers)];
  for (const kind of ['VSphereCluster', 'VSphereVM']) {
    const { items } = await kube.list<Connecting>({ apiVersion: API_VERSION, kind }, undefined, signal);
    const stale = items.filter(
      ({ spec }) => parseServer(spec.server ?? '')?.host === host && spec.thumbprint !== thumbprint,
    );
    for (const object of stale) await kube.patch(object, { spec: { thumbprint } }, '', signal);
  }
}

export const provider: Provider = {
  controllers: () => Promise.resolve([controller()]),
  credentials: (answers) => Promise.resolve(credentials(answers)),
  refresh: adoptThumbprint,
  keptOnUpgrade: ['cloneMode'],
  template,
  addons,
  plan,
  derivedNames: ['CPI_IMAGE_K8S_VERSION'],
  derivedVariables: (answers) =>
    Promise.resolve({
      VSPHERE_SERVER: serverOf(answers).host,
      VSPHERE_TLS_THUMBPRINT: thumbprintOf(answers),
      CPI_IMAGE_K8S_VERSION: cloudProvider.version(answers),
    }),
};
