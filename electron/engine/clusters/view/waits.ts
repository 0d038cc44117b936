// Each function completes "Waiting for …", or returns nothing once the wait is over.
import { ownValue } from '../../../../shared/common/maps.ts';
import { MACHINE_POOL } from '../../../../shared/node/kube/cluster-api.ts';
import { conditionOf, isTrue } from '../../../../shared/node/kube/objects.ts';
import { type ClusterView, isKind, type CapiObject, RESOURCE_SET, titleOf } from './view.ts';

export type Wait = (view: ClusterView) => string | undefined;

/** What a change is heading for. With a topology, it reaches the control plane and the pools only after a while. */
export interface Target {
  version?: string;
  replicas?: number;
}

const TAKE_UP = 'Cluster API to take up the Cluster';

const DELETION_WAIT = 'the control plane and the infrastructure to be deleted';

/** What `Available` is made of, in the order in which it comes true. */
const AVAILABILITY: Record<string, string> = {
  InfrastructureReady: 'the infrastructure to be provisioned',
  ControlPlaneAvailable: 'the control plane to become available',
  RemoteConnectionProbe: 'Cluster API to connect to the new API server',
  WorkersAvailable: 'the workers to become available',
};

/** The reasons that our ssh provider gives while it works on a host. */
const HOST_STAGES = { Preparing: 'to be sent its programs and images', Bootstrapping: 'to finish kubeadm' };

export function clusterWait(cluster: CapiObject): string {
  if (cluster.metadata.deletionTimestamp) return DELETION_WAIT;
  if (cluster.spec.paused) return 'the Cluster to be unpaused';
  if (!cluster.status?.conditions) return TAKE_UP;
  const unmet = Object.entries(AVAILABILITY).find(([type]) => !isTrue(cluster, type));
  return unmet?.[1] ?? 'the Cluster to become available';
}

export function machineWait(machine: CapiObject, version?: string): string | undefined {
  const { metadata, spec, status } = machine;
  if (metadata.deletionTimestamp) return 'to be drained and deleted';
  const stage = ownValue(HOST_STAGES, conditionOf(machine, 'InfrastructureReady')?.reason ?? '');
  if (stage) return stage;
  if (!status?.initialization?.bootstrapDataSecretCreated) return 'to get its bootstrap data';
  if (!status.initialization.infrastructureProvisioned) return 'to be provisioned';
  if (!status.nodeRef) return 'to boot and join';
  if (!isTrue(machine, 'Ready')) return 'to become Ready';
  const isOld = (version && spec.version !== version) || conditionOf(machine, 'UpToDate')?.status === 'False';
  return isOld ? 'to be replaced' : undefined;
}

function machinesWait(machines: readonly CapiObject[], version?: string): string | undefined {
  const waits = machines.flatMap((machine) => {
    const wait = machineWait(machine, version);
    return wait ? [`${machine.metadata.name} ${wait}`] : [];
  });
  // An old machine waits only for its successor.
  const first = waits.find((wait) => !wait.endsWith('replaced')) ?? waits[0];
  return first && `${first} (${machines.length - waits.length} of ${machines.length} machines are done)`;
}

/** For the control plane or a pool: exactly the machines that it asks for, all current and Ready. */
export function groupWait(view: ClusterView, group: CapiObject, target: Target = {}): string | undefined {
  const { metadata, spec, status = {} } = group;
  const version = spec.template?.spec?.version ?? spec.version;
  const isBehind =
    (target.version !== undefined && version !== target.version) ||
    (target.replicas !== undefined && spec.replicas !== target.replicas) ||
    (status.observedGeneration ?? Infinity) < (metadata.generation ?? 0);
  if (isBehind) return `Cluster API to take up ${titleOf(group)}`;
  // A managed control plane has no Machines.
  if (spec.replicas === undefined) {
    const isAtVersion = !target.version || (status.version ?? target.version).startsWith(target.version);
    return isAtVersion ? undefined : `${titleOf(group)} to reach ${target.version}`;
  }
  const machines = view.machinesOf(group);
  const counts = isKind(group, MACHINE_POOL) || !(spec.template ?? spec.machineTemplate) ? [] : [machines.length];
  counts.push(status.replicas ?? 0, status.readyReplicas ?? 0, status.upToDateReplicas ?? spec.replicas);
  const isComplete = counts.every((count) => count === spec.replicas);
  const wanted = `${spec.replicas} ready ${spec.replicas === 1 ? 'machine' : 'machines'}`;
  return machinesWait(machines, target.version) ?? (isComplete ? undefined : `${titleOf(group)} to have ${wanted}`);
}

export const infrastructureWait: Wait = ({ cluster, infrastructure }) => {
  if (!cluster?.status) return TAKE_UP;
  if (cluster.spec.paused) return clusterWait(cluster);
  if (cluster.status.initialization?.infrastructureProvisioned) return undefined;
  return `${infrastructure ? titleOf(infrastructure) : 'the infrastructure'} to be provisioned`;
};

export const firstControlPlaneWait: Wait = (view) => {
  if (view.cluster?.status?.initialization?.controlPlaneInitialized) return undefined;
  return machinesWait(view.controlPlane ? view.machinesOf(view.controlPlane) : []) ?? 'the control plane to start';
};

export const firstMachineWait: Wait = (view) =>
  view.machines.some(({ status }) => status?.initialization?.infrastructureProvisioned)
    ? undefined
    : firstControlPlaneWait(view);

export function controlPlaneWait(view: ClusterView, target?: Target): string | undefined {
  const { cluster, controlPlane } = view;
  const available = isTrue(cluster, 'ControlPlaneAvailable') ? undefined : 'the control plane to become available';
  return (controlPlane && groupWait(view, controlPlane, target)) ?? available;
}

export function workersWait(view: ClusterView, target?: Target): string | undefined {
  const planned = Object.values(view.cluster?.spec.topology?.workers ?? {}).flat();
  if (view.pools.length < planned.length) return TAKE_UP;
  return view.pools.map((pool) => groupWait(view, pool, target)).find(Boolean);
}

/** Nothing delivers add-ons once the system has stopped. */
function addonsWait(view: ClusterView): string | undefined {
  const labels = view.cluster?.metadata.labels ?? {};
  const pending = view.ofKind(RESOURCE_SET).find((set) => {
    const wanted = Object.entries(set.spec.clusterSelector?.matchLabels ?? {});
    const isOurs = wanted.length > 0 && wanted.every(([label, value]) => labels[label] === value);
    return isOurs && !isTrue(set, 'ResourcesApplied');
  });
  return pending && `the add-ons in ${titleOf(pending)} to be delivered`;
}

export const readyWait: Wait = (view) => {
  const { cluster } = view;
  if (!cluster) return TAKE_UP;
  const available = isTrue(cluster, 'Available') ? undefined : clusterWait(cluster);
  return controlPlaneWait(view) ?? workersWait(view) ?? machinesWait(view.machines) ?? addonsWait(view) ?? available;
};

/** For a cluster with no pod network, whose nodes cannot become Ready. */
export const joinedWait: Wait = (view) => {
  const planned = Object.values(view.cluster?.spec.topology?.workers ?? {}).flat();
  if (!view.controlPlane || view.pools.length < planned.length) return TAKE_UP;
  const outside = view.machines.filter(({ status }) => !status?.nodeRef);
  const [first] = outside;
  const done = `${view.machines.length - outside.length} of ${view.machines.length} machines are done`;
  if (first) return `${first.metadata.name} ${machineWait(first) ?? 'to boot and join'} (${done})`;
  const count = (group: CapiObject): number =>
    isKind(group, MACHINE_POOL) ? (group.status?.replicas ?? 0) : view.machinesOf(group).length;
  const short = [view.controlPlane, ...view.pools].find((group) => count(group) < (group.spec.replicas ?? 0));
  return short ? `${titleOf(short)} to have all its machines` : addonsWait(view);
};

export const deletionWait: Wait = ({ cluster, machines, infrastructure }) => {
  if (machines.length > 0) return `${machines.length} ${machines.length === 1 ? 'machine' : 'machines'} to be deleted`;
  if (!cluster) return undefined;
  return infrastructure ? `${titleOf(infrastructure)} to be deleted` : DELETION_WAIT;
};
