// A cloud cluster as `clusterctl describe cluster` shows it.
import type { ConditionNode } from '../../../../shared/common/runs.ts';
import { conditionOf } from '../../../../shared/node/kube/objects.ts';
import { clusterWait, nodeOf } from '../condition-tree.ts';
import type { ClusterView, Part } from './view.ts';
import { groupWait, machineWait } from './waits.ts';

/** More ready siblings than this are shown as one row. */
const FOLD_ABOVE = 5;

/** `WaitingForIPAllocation` becomes `Waiting for IP allocation`. */
function inWords(reason: string): string {
  return reason
    .replaceAll(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ')
    .replaceAll(/ [A-Z][a-z]/g, (start) => start.toLowerCase());
}

function providedNode(object: Part, role: string): ConditionNode {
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

function machineNode(view: ClusterView, machine: Part): ConditionNode {
  const wait = machineWait(machine);
  const node = nodeOf(machine, 'Machine', 'Ready', wait && `Waiting ${wait}`);
  if (node.state === 'ready') return { ...node, summary: ['Ready', machine.spec.version].filter(Boolean).join(', ') };
  const provided = view.referredTo(machine.spec.infrastructureRef);
  return { ...node, children: provided ? [providedNode(provided, 'Machine infrastructure')] : [] };
}

function machineNodes(view: ClusterView, machines: readonly Part[]): ConditionNode[] {
  const nodes = machines.map((machine) => machineNode(view, machine));
  return [...Map.groupBy(nodes, (node) => (node.state === 'ready' ? node.summary : node)).values()].flatMap((alike) => {
    const [first] = alike;
    if (!first || alike.length <= FOLD_ABOVE) return alike;
    return [{ ...first, name: `${first.name} and ${alike.length - 1} more`, conditions: [] }];
  });
}

function groupNode(view: ClusterView, group: Part, role: string): ConditionNode {
  const node = { ...nodeOf(group, role, 'Available'), children: machineNodes(view, view.machinesOf(group)) };
  const { replicas } = group.spec;
  if (node.state === 'deleting' || replicas === undefined) return node;
  const summary = `${group.status?.readyReplicas ?? 0} of ${replicas} ready`;
  return { ...node, state: groupWait(view, group) ? 'waiting' : 'ready', summary };
}

export function cloudTree(view: ClusterView): ConditionNode | undefined {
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
