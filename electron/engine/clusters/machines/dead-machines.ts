// Which machines the health checks count as dead, from their Nodes as they are now, and whether each may be replaced.
import { describeVolume } from '../../../../shared/common/cluster-contents.ts';
import type { MachineSummary } from '../../../../shared/common/machines.ts';
import type { Node } from '../../../../shared/node/kube/core-types.ts';
import { conditionOf } from '../../../../shared/node/kube/objects.ts';
import { mostToReplace } from '../../platforms/kubeadm/health-checks.ts';
import type { HealthCheck } from './health-checks.ts';

export interface DeadMachine {
  machine: MachineSummary;
  /** A clause, such as `its Node is gone`. */
  cause: string;
  /** Why it must not be replaced unasked, as a clause. */
  obstacle?: string;
  /** Another of its group is still leaving or joining. */
  mustWait: boolean;
}

function causeOf(machine: MachineSummary, node: Node | undefined, check: HealthCheck, now: number): string | undefined {
  if (machine.health === 'no-node') return 'its Node is gone';
  if (machine.health === 'deleting') return undefined;
  for (const { type, status, timeoutSeconds } of check.spec.checks?.unhealthyNodeConditions ?? []) {
    const { status: actual, lastTransitionTime = '' } = conditionOf(node, type) ?? {};
    if (actual === status && now - Date.parse(lastTransitionTime) > timeoutSeconds * 1000)
      return `its Node’s ${type} condition has been ${status} since ${lastTransitionTime}`;
  }
  return undefined;
}

function obstacleOf(
  { volumes }: MachineSummary,
  node: Node | undefined,
  group: readonly MachineSummary[],
): string | undefined {
  if (conditionOf(node, 'Ready')?.message?.includes('NetworkPluginNotReady'))
    return 'its node has no pod network, which a new machine may lack too';
  if (volumes.length > 0) return `these volumes would go with it: ${volumes.map(describeVolume).join(', ')}`;
  const down = group.filter(({ health }) => health === 'not-ready' || health === 'no-node').length;
  if (down <= mostToReplace(group.length)) return undefined;
  return `${down} of the ${group.length} machines in its group are down, which suggests a fault elsewhere`;
}

export function deadMachines(
  checks: readonly HealthCheck[],
  machines: readonly MachineSummary[],
  nodes: readonly Node[],
  now: number,
): DeadMachine[] {
  const byName = new Map(nodes.map((node) => [node.metadata.name, node]));
  return checks.flatMap((check) => {
    const targets = new Set(check.status?.targets);
    const group = machines.filter(({ name }) => targets.has(name));
    return group.flatMap((machine) => {
      const node = byName.get(machine.node ?? '');
      const cause = causeOf(machine, node, check, now);
      if (!cause) return [];
      const mustWait = machines.some(
        ({ role, health }) => role === machine.role && (health === 'deleting' || health === 'joining'),
      );
      return [{ machine, cause, obstacle: obstacleOf(machine, node, group), mustWait }];
    });
  });
}
