// A cluster as `clusterctl describe cluster` shows it.
import type { Condition, ConditionNode } from '../../../../shared/common/runs.ts';
import { conditionOf, isTrue, type KubeCondition, type WithConditions } from '../../../../shared/node/kube/objects.ts';
import type { CapiObject, ClusterView } from './view.ts';
import { clusterWait, groupWait, machineWait } from './waits.ts';

/** More ready siblings than this are shown as one row. */
const FOLD_ABOVE = 5;

/** For these, `False` is the quiet state. */
const UNWANTED = new Set(['Paused', 'Deleting', 'ScalingUp', 'ScalingDown', 'RollingOut', 'Remediating', 'Updating']);

function conditionView({ type, status, reason = '', message = '' }: KubeCondition): Condition {
  return { type, status, reason, message, good: status === (UNWANTED.has(type) ? 'False' : 'True') };
}

function nodeOf(object: WithConditions, role: string, readyType: string, wait?: string): ConditionNode {
  const { kind, metadata, status } = object;
  const base = {
    kind,
    name: metadata.name,
    role,
    conditions: status?.conditions?.map(conditionView) ?? [],
    children: [],
  };
  if (metadata.deletionTimestamp) return { ...base, state: 'deleting', summary: 'Being deleted' };
  if (isTrue(object, readyType)) return { ...base, state: 'ready', summary: readyType };
  return {
    ...base,
    state: 'waiting',
    summary: wait ?? (conditionOf(object, readyType)?.message || 'Waiting for its controller'),
  };
}

/** `WaitingForIPAllocation` becomes `Waiting for IP allocation`. */
function inWords(reason: string): string {
  return reason
    .replaceAll(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ')
    .replaceAll(/ [A-Z][a-z]/g, (start) => start.toLowerCase());
}

function providedNode(object: CapiObject, role: string): ConditionNode {
  const ready = conditionOf(object, 'Ready');
  const words = [ready?.reason !== 'NotReady' && ready?.reason, ready?.message?.replaceAll(/^\* \w+: /gm, '')]
    .filter((part) => typeof part === 'string')
    .map((part) => (/^\w+$/.test(part) ? inWords(part) : part))
    .filter(Boolean);
  const node = nodeOf(object, role, 'Ready', words.join(': ') || undefined);
  // A provider need not have conditions.
  const isReady = !ready && (object.status?.ready ?? object.status?.initialization?.provisioned);
  return isReady && node.state === 'waiting' ? { ...node, state: 'ready', summary: 'Ready' } : node;
}

function machineNode(view: ClusterView, machine: CapiObject): ConditionNode {
  const wait = machineWait(machine);
  const node = nodeOf(machine, 'Machine', 'Ready', wait && `Waiting ${wait}`);
  if (node.state === 'ready') return { ...node, summary: ['Ready', machine.spec.version].filter(Boolean).join(', ') };
  const provided = view.referredTo(machine.spec.infrastructureRef);
  return { ...node, children: provided ? [providedNode(provided, 'Machine infrastructure')] : [] };
}

function machineNodes(view: ClusterView, machines: readonly CapiObject[]): ConditionNode[] {
  const nodes = machines.map((machine) => machineNode(view, machine));
  return [...Map.groupBy(nodes, (node) => (node.state === 'ready' ? node.summary : node)).values()].flatMap((alike) => {
    const [first] = alike;
    if (!first || alike.length <= FOLD_ABOVE) return alike;
    return [{ ...first, name: `${first.name} and ${alike.length - 1} more`, conditions: [] }];
  });
}

function groupNode(view: ClusterView, group: CapiObject, role: string): ConditionNode {
  const node = { ...nodeOf(group, role, 'Available'), children: machineNodes(view, view.machinesOf(group)) };
  const { replicas } = group.spec;
  if (node.state === 'deleting' || replicas === undefined) return node;
  const summary = `${group.status?.readyReplicas ?? 0} of ${replicas} ready`;
  return { ...node, state: groupWait(view, group) ? 'waiting' : 'ready', summary };
}

export function conditionTree(view: ClusterView): ConditionNode | undefined {
  const { cluster, infrastructure, controlPlane, pools, machines } = view;
  if (!cluster) return undefined;
  const owned = new Set([controlPlane ?? [], pools].flat().flatMap((group) => view.machinesOf(group)));
  const others = machines.filter((machine) => !owned.has(machine));
  return {
    ...nodeOf(cluster, 'Cluster', 'Available', `Waiting for ${clusterWait(cluster)}`),
    children: [
      ...(infrastructure ? [providedNode(infrastructure, 'Infrastructure')] : []),
      ...(controlPlane ? [groupNode(view, controlPlane, 'Control plane')] : []),
      ...pools.map((pool) => groupNode(view, pool, 'Workers')),
      ...machineNodes(view, others),
    ],
  };
}
