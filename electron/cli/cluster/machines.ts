import { describeVolume } from '../../../shared/common/cluster-contents.ts';
import { HEALTH_LABELS, type MachineList, type MachineSummary } from '../../../shared/common/machines.ts';
import { requireCapability } from '../../engine/clusters/capabilities.ts';
import { listMachines } from '../../engine/clusters/machines/list.ts';
import { existing } from '../../engine/clusters/plan.ts';
import { PreflightError } from '../../engine/clusters/preflight.ts';
import type { StorageOptions } from '../grammar/storage.ts';
import type { Invocation } from '../invocation.ts';
import { type Agreed, preflightCallbacks, reportedChecks } from '../terminal/checks.ts';
import { paragraphs, table } from '../terminal/table.ts';
import { age } from '../terminal/times.ts';
import { runOnCluster, storageOf } from './follow.ts';

function healthOf({ health, since }: MachineSummary): string {
  return health === 'not-ready' && since ? `${HEALTH_LABELS[health]} for ${age(since)}` : HEALTH_LABELS[health];
}

function describeMachines(name: string, { machines, spares, problem }: MachineList): string {
  const uncleaned = spares?.find(({ needsCleaning }) => needsCleaning);
  const ifZoned = <Cell>(cell: Cell): Cell[] => (machines.some(({ zone }) => zone) ? [cell] : []);
  return paragraphs(
    table(
      [
        'MACHINE',
        'ROLE',
        'POOL',
        ...ifZoned('ZONE'),
        spares ? 'HOST' : 'INSTANCE',
        'NODE',
        'VERSION',
        'HEALTH',
        'VOLUMES',
      ],
      machines.map((one) => [
        one.name,
        one.role,
        one.pool,
        ...ifZoned(one.zone),
        spares ? one.host : one.instance,
        one.node,
        one.version,
        healthOf(one),
        problem ? undefined : one.volumes.length,
      ]),
    ) || (problem ? undefined : `"${name}" has no machines.`),
    table(
      ['VOLUME', 'NODE'],
      machines.flatMap(({ node, volumes }) => volumes.map((volume) => [describeVolume(volume), node])),
    ),
    table(
      ['SPARE HOST', 'ROLE', 'POOL', 'STATE'],
      spares?.map(({ address, role, pool, needsCleaning }) => [
        address,
        role,
        pool,
        needsCleaning ? 'Not cleaned' : 'Free',
      ]),
    ),
    uncleaned &&
      `Once ${uncleaned.address} answers again, \`slipway cluster clean-host ${name} ${uncleaned.address}\` cleans it.`,
    problem && `Their health and their volumes are unknown. ${problem}`,
  );
}

export async function machines({ output, interrupted }: Invocation, name: string): Promise<void> {
  const store = await existing(name);
  requireCapability(store, await store.record(), 'machines');
  const list = await listMachines(store, interrupted);
  output.succeed({ name, ...list }, describeMachines(name, list));
}

export async function replace(
  invocation: Invocation,
  name: string,
  machine: string,
  { host, nodeAddress, ...flags }: { host?: string; nodeAddress?: string } & StorageOptions & Agreed,
): Promise<void> {
  const request = { operation: 'replace', name, machine, host, nodeAddress, storage: storageOf(flags) } as const;
  try {
    await runOnCluster(invocation, request, preflightCallbacks(invocation, flags));
  } catch (error) {
    throw error instanceof PreflightError ? reportedChecks(error) : error;
  }
}
