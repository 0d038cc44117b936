// On the user's own hosts, a group grows onto its spares and onto hosts that are named, which are checked first.
import type { Answers } from '../../../../shared/common/answers.ts';
import { refuseProblems } from '../../../../shared/common/errors.ts';
import { hostsIn, type PlacedHost, placedHosts, poolsOf } from '../../../../shared/common/hosts.ts';
import { problemsOf } from '../../answers/problems.ts';
import type { Fleet } from '../../platforms/platform.ts';
import type { PlanOptions } from '../../runs/plan.ts';
import { readRoster, type Roster } from '../machines/roster.ts';
import { checkWithKeys, isBlocking, PreflightError, type PreflightOptions } from '../preflight.ts';
import { clusterId, type ClusterRecord, type ClusterStore } from '../store.ts';
import { refusal } from './change.ts';
import { hostNamed } from './replace/rules.ts';
import { withCopies } from '../secrets/inputs.ts';

type Scale = NonNullable<ClusterRecord['scale']>;

export interface HostsChange {
  /** The answers once the scale is done. */
  after: Answers & { hosts: PlacedHost[] };
  /** The addresses of the hosts that are new, or are to become nodes. */
  touched: string[];
}

function poolNamed(answers: Answers, word: string | undefined): string {
  const names = poolsOf(answers).map(({ name }) => name);
  const [pool, another] = names.filter(
    (name) => word === undefined || [name, `${answers.name}-${name}`].includes(word),
  );
  if (pool && !another) return pool;
  throw refusal('pool', `Its groups of workers are: ${names.join(', ')}.`, 'Name one of them with --pool.');
}

/** The provider takes the first free host of a group, so the named hosts go before the other spares. */
export function hostsChange(
  answers: Answers,
  roster: Roster | undefined,
  scale: Scale,
  named: readonly string[],
): HostsChange {
  const { workers, controlPlanes } = scale;
  const pool = workers === undefined ? undefined : poolNamed(answers, scale.pool);
  if (named.length > 0 && workers !== undefined && controlPlanes !== undefined)
    throw refusal(
      'hosts',
      'It is not clear which of the hosts are to be control planes.',
      'Scale one group at a time.',
    );
  const inUse = new Set(roster?.machines.map(({ host }) => host));
  const placed = placedHosts(answers);
  const given = [...new Set(named.map((word) => hostNamed(answers, word.trim())?.address ?? word.trim()))].flatMap(
    (address): PlacedHost[] => {
      const { pool: was, ...known } = placed.find((host) => host.address === address) ?? { address };
      if (!inUse.has(address)) return [{ ...known, role: pool ? 'worker' : 'control-plane', ...(pool && { pool }) }];
      if (was === pool) return [];
      throw refusal(
        'hosts',
        `${address} is in use, as ${was ? `a worker of ${was}` : 'a control plane'}.`,
        'Name another host.',
      );
    },
  );
  const spares = placed.filter(({ address }) => !inUse.has(address) && !given.some((host) => host.address === address));
  const hosts = [...placed.filter(({ address }) => inUse.has(address)), ...given, ...spares];

  const isAbandoned = ({ address }: PlacedHost): boolean => roster?.abandoned.includes(address) === true;
  function joining(count: number | undefined, group: string | undefined): PlacedHost[] {
    if (count === undefined) return [];
    const all = hostsIn(hosts, group);
    if (count > all.length) {
      const [field, noun] = group ? ['workers', 'worker'] : ['controlPlanes', 'control plane'];
      const way = `Name ${count - all.length} more with --host ADDRESS.`;
      throw refusal(
        field,
        `Each ${noun} needs a host: that is ${count}, and the cluster has ${all.length} for them.`,
        way,
      );
    }
    const free = all.filter(({ address }) => !inUse.has(address));
    const wanted = Math.max(count - (all.length - free.length), 0);
    return free.toSorted((a, b) => Number(isAbandoned(a)) - Number(isAbandoned(b))).slice(0, wanted);
  }
  const touched = [...given, ...joining(controlPlanes, undefined), ...joining(workers, pool)].map(
    ({ address }) => address,
  );
  const pools = poolsOf(answers).map((one) => (one.name === pool ? { ...one, size: workers ?? one.size } : one));
  const after = {
    ...answers,
    controlPlanes: controlPlanes ?? answers.controlPlanes,
    workers: pools.reduce((sum, { size }) => sum + size, 0),
    ...(answers.pools && { pools }),
    hosts,
  };
  return { after, touched: [...new Set(touched)] };
}

export async function checkedHosts(
  fleet: Fleet,
  store: ClusterStore,
  scale: Scale,
  named: readonly string[],
  options: PlanOptions & PreflightOptions,
): Promise<HostsChange> {
  const record = await store.record();
  const obstacle = (scale.controlPlanes ?? 1) > 1 && fleet.whyOneControlPlane(record.answers);
  if (obstacle) throw refusal('controlPlanes', obstacle.message, obstacle.remedy);
  const change = hostsChange(record.answers, await readRoster(store), scale, named);
  const { after, touched } = change;
  const problems = await problemsOf(await withCopies(store.inputs, after));
  refuseProblems(problems.map(({ field, message }) => ({ field: field.replace(/^hosts\..*/, 'hosts'), message })));
  if (touched.length === 0) return change;
  const signal = options.signal ?? new AbortController().signal;
  const scope = { only: touched, owner: clusterId(record), signal };
  const checks = await checkWithKeys(after, () => fleet.check(after, scope), options, signal);
  if (checks.some(isBlocking)) throw new PreflightError(checks);
  options.onChecked?.(checks);
  return change;
}
