// The objects that every default template has. They are built as values, so no answer is ever read as YAML.
import { join } from 'node:path';
import type { Answers, ArgumentKey } from '../../../../shared/common/answers.ts';
import { proxyEnvironment } from '../../../../shared/common/node-proxy.ts';
import type { Honours } from '../../../../shared/common/platforms.ts';
import { type WorkerGroup, workerGroups } from '../../../../shared/common/pools.ts';
import {
  CLUSTER,
  CLUSTER_NAME_LABEL,
  CLUSTER_NAMESPACE,
  type ContractReference,
  KUBEADM_CONTROL_PLANE,
  MACHINE_DEPLOYMENT,
  POOL_LABEL,
} from '../../../../shared/node/kube/cluster-api.ts';
import { groupOf, type Kind, type Manifest, SECRET, secretData } from '../../../../shared/node/kube/objects.ts';
import { readUserText } from '../../../../shared/node/storage/user-files.ts';
import { mergedArguments } from './arguments.ts';
import { argumentFiles, nodeSettings } from './node-settings.ts';
import { readTaint, splitLabels, type Taint } from './node-labels.ts';
import { healthChecks } from './health-checks.ts';

const CONFIG_TEMPLATE: Kind = { apiVersion: 'bootstrap.cluster.x-k8s.io/v1beta2', kind: 'KubeadmConfigTemplate' };
/** By default, Cluster API tries for 10 seconds to delete a Machine's Node, and then leaves it behind. 0 is no limit. */
const DELETION = { nodeDeletionTimeoutSeconds: 0 };
const MAX_PEM_BYTES = 64 * 1024;

type Fields = Record<string, unknown>;
type NamedValue = Record<'name' | 'value', string>;

/** What differs between control planes and workers. */
export interface MachineRole {
  /** The infrastructure machine's spec. */
  machine: Fields;
  /** More of a v1beta2 KubeadmConfigSpec: `files`, `users`, `preKubeadmCommands`… */
  config?: Fields;
}

export interface KubeadmShape {
  infrastructure: Kind & { spec: Fields };
  machineTemplate: Kind;
  controlPlane: MachineRole;
  /** It is asked once for each zone of each pool. The zone becomes the machines' failure domain. */
  workers: MachineRole | ((pool: WorkerGroup) => MachineRole);
  /** The platform's declaration, by which a pool's keys are resolved. */
  honours?: Honours;
  /** What the machines reach without a proxy, beside private addresses and the cluster's own. */
  noProxy?: readonly string[];
  /** For `init` and `join` alike. */
  node: { name: string; kubeletArgs?: Record<string, string>; criSocket?: string };
  /** No cloud controller sets the nodes' ids and addresses, so nothing is told to wait for one. */
  lacksCloudController?: boolean;
  /** The address that each control plane's API server and etcd give out. By default, that of its default route. */
  advertiseAddress?: string;
  /** How long kubeadm waits for a control plane to answer, in place of its 4 minutes. */
  controlPlaneTimeoutSeconds?: number;
  /** The HOST:PORT by which machines join, where that is not the cluster's endpoint. */
  joinEndpoint?: string;
  /** No worker is replaced because its template has changed. */
  isChangedInPlace?: boolean;
  /** The control planes run the user's pods too. */
  isUntainted?: boolean;
  /** More of the ClusterConfiguration: `apiServer`, `controllerManager`… */
  clusterConfiguration?: Fields;
}

export function extraArgs(args: Record<string, string>): NamedValue[] {
  return Object.entries(args).map(([name, value]) => ({ name, value }));
}

function referenceTo(object: Manifest): ContractReference {
  return { apiGroup: groupOf(object), kind: object.kind, name: object.metadata.name };
}

/** Puts these items in front of the config's own. Cluster API refuses an empty list. */
function withLists(lists: Record<string, unknown[]>, config: Fields = {}): Fields {
  const filled = Object.entries(lists).filter(([, items]) => items.length > 0);
  const joined = filled.map(([field, items]) => [field, items.concat(config[field] ?? [])] as const);
  return { ...config, ...Object.fromEntries(joined) };
}

/** With the user's arguments. Of the control plane's programs, only the API server calls the outside. */
function withComponents(configuration: Fields, { kubernetes }: Answers, proxy: NamedValue[]): Fields {
  function component(field: string, key: ArgumentKey, extraEnvs: NamedValue[] = []): Fields {
    const own = configuration[field] as { extraArgs?: NamedValue[] } | undefined;
    const ours = Object.fromEntries(own?.extraArgs?.map(({ name, value }) => [name, value]) ?? []);
    const lists = { extraArgs: extraArgs(mergedArguments(key, kubernetes, ours)), extraEnvs };
    const whole = withLists(lists, { ...own, extraArgs: undefined });
    return Object.values(whole).some(Boolean) ? { [field]: whole } : {};
  }
  return {
    ...configuration,
    ...component('apiServer', 'apiServerArgs', proxy),
    ...component('controllerManager', 'controllerManagerArgs'),
    ...component('scheduler', 'schedulerArgs'),
  };
}

/** With the Cluster last. A field whose value is `undefined` is left out. */
export async function kubeadmCluster(answers: Answers, shape: KubeadmShape): Promise<Manifest[]> {
  const { name, kubernetesVersion: version, variables } = answers;
  const object = (kind: Kind, suffix: string, spec: Fields): Manifest => ({
    apiVersion: kind.apiVersion,
    kind: kind.kind,
    metadata: { name: name + suffix, namespace: CLUSTER_NAMESPACE, labels: { [CLUSTER_NAME_LABEL]: name } },
    spec,
  });
  const { kubeletArgs, ...node } = shape.node;
  const external = shape.lacksCloudController ? undefined : { 'cloud-provider': 'external' };
  const registration = (taints?: Taint[], more?: Record<string, string>): Fields => ({
    ...node,
    taints,
    kubeletExtraArgs: extraArgs(
      mergedArguments('kubeletArgs', answers.kubernetes, { ...external, ...kubeletArgs, ...more }),
    ),
  });
  const ofControlPlane = registration(shape.isUntainted ? [] : undefined);
  const localAPIEndpoint = shape.advertiseAddress && { advertiseAddress: shape.advertiseAddress };
  const timeouts = shape.controlPlaneTimeoutSeconds && {
    controlPlaneComponentHealthCheckSeconds: shape.controlPlaneTimeoutSeconds,
  };
  const discovery = shape.joinEndpoint && { bootstrapToken: { apiServerEndpoint: shape.joinEndpoint } };
  const etcd = await externalEtcd(answers);
  const proxy = proxyEnvironment(answers, shape.noProxy);
  const forNodes = await nodeSettings(answers, proxy);
  const forControlPlanes = { ...forNodes, files: [...forNodes.files, ...(await argumentFiles(answers))] };
  const clusterConfiguration = {
    ...(external && { controllerManager: { extraArgs: extraArgs(external) } }),
    ...shape.clusterConfiguration,
    ...etcd?.configuration,
  };

  const infrastructure = object(shape.infrastructure, '', shape.infrastructure.spec);
  const controlPlaneMachines = object(shape.machineTemplate, '-control-plane', {
    template: { spec: shape.controlPlane.machine },
  });
  const controlPlane = object(KUBEADM_CONTROL_PLANE, '-control-plane', {
    version,
    replicas: answers.controlPlanes,
    machineTemplate: { spec: { infrastructureRef: referenceTo(controlPlaneMachines), deletion: DELETION } },
    kubeadmConfigSpec: {
      clusterConfiguration: withComponents(clusterConfiguration, answers, proxy),
      initConfiguration: { nodeRegistration: ofControlPlane, localAPIEndpoint, timeouts },
      joinConfiguration: {
        nodeRegistration: ofControlPlane,
        discovery,
        controlPlane: localAPIEndpoint && { localAPIEndpoint },
        timeouts,
      },
      ...withLists(forControlPlanes, shape.controlPlane.config),
    },
  });
  function poolObjects(pool: WorkerGroup): Manifest[] {
    const role = typeof shape.workers === 'function' ? shape.workers(pool) : shape.workers;
    const labels = splitLabels(pool.labels);
    const pairs = Object.entries(labels.kubelet).map((pair) => pair.join('='));
    const nodeRegistration = registration(
      pool.taints?.map(readTaint),
      pairs.length > 0 ? { 'node-labels': pairs.join(',') } : {},
    );
    const suffix = pool.objectName.slice(name.length);
    const machines = object(shape.machineTemplate, suffix, { template: { spec: role.machine } });
    const config = object(CONFIG_TEMPLATE, suffix, {
      template: { spec: { joinConfiguration: { nodeRegistration, discovery }, ...withLists(forNodes, role.config) } },
    });
    const workers = object(MACHINE_DEPLOYMENT, suffix, {
      clusterName: name,
      replicas: pool.size,
      rollout: shape.isChangedInPlace && { strategy: { type: 'OnDelete' } },
      selector: { matchLabels: { [CLUSTER_NAME_LABEL]: name } },
      template: {
        metadata: { labels: { [CLUSTER_NAME_LABEL]: name, ...labels.machine } },
        spec: {
          clusterName: name,
          version,
          failureDomain: pool.zone,
          bootstrap: { configRef: referenceTo(config) },
          infrastructureRef: referenceTo(machines),
          deletion: DELETION,
        },
      },
    });
    // The one pool of `workers` goes by the name of its first MachineDeployment.
    const label = answers.pools ? pool.name : pool.zones.length > 1 && `${name}-${pool.name}`;
    if (label) workers.metadata.labels = { ...workers.metadata.labels, [POOL_LABEL]: label };
    return [machines, config, workers];
  }
  const cluster = object(CLUSTER, '', {
    clusterNetwork: { pods: { cidrBlocks: [variables.POD_CIDR] }, services: { cidrBlocks: [variables.SERVICE_CIDR] } },
    infrastructureRef: referenceTo(infrastructure),
    controlPlaneRef: referenceTo(controlPlane),
  });
  const all = [
    ...(etcd?.secrets ?? []),
    infrastructure,
    controlPlaneMachines,
    controlPlane,
    ...workerGroups(answers, shape.honours).flatMap(poolObjects),
    ...healthChecks(name),
    cluster,
  ];
  return JSON.parse(JSON.stringify(all)) as Manifest[];
}

async function externalEtcd({
  name,
  variables,
}: Answers): Promise<{ configuration: Fields; secrets: Manifest[] } | undefined> {
  const { ETCD_ENDPOINTS, ETCD_CERTIFICATES = '' } = variables;
  if (!ETCD_ENDPOINTS) return undefined;
  const pem = (file: string): Promise<string> =>
    readUserText(join(ETCD_CERTIFICATES, file), 'a certificate', MAX_PEM_BYTES);
  const secret = (purpose: string, texts: Record<string, string>): Manifest => ({
    ...SECRET,
    metadata: { name: `${name}-${purpose}`, namespace: CLUSTER_NAMESPACE, labels: { [CLUSTER_NAME_LABEL]: name } },
    type: 'cluster.x-k8s.io/secret',
    data: secretData(texts),
  });
  const external = {
    endpoints: ETCD_ENDPOINTS.split(',').map((endpoint) => endpoint.trim()),
    caFile: '/etc/kubernetes/pki/etcd/ca.crt',
    certFile: '/etc/kubernetes/pki/apiserver-etcd-client.crt',
    keyFile: '/etc/kubernetes/pki/apiserver-etcd-client.key',
  };
  return {
    configuration: { etcd: { external } },
    secrets: [
      secret('etcd', { 'tls.crt': await pem('ca.crt') }),
      secret('apiserver-etcd-client', { 'tls.crt': await pem('client.crt'), 'tls.key': await pem('client.key') }),
    ],
  };
}
