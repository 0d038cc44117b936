// What each pool's machines are, once the pool's own keys are laid over the cluster's answers.
import { type Answers, billed, type PlannedResource, type Pool } from './answers.ts';
import { poolsOf } from './hosts.ts';
import type { Honours } from './platforms.ts';

export interface ResolvedPool extends Pool {
  /** With none, the provider chooses. */
  zones: string[];
  spot: boolean;
  /** The cluster's, with the pool's own over them. They agree with `machineType` and `diskGiB`. */
  variables: Record<string, string>;
}

/** A pool's share of one zone, since a MachineDeployment has one failure domain. `size` is that share. */
export interface WorkerGroup extends ResolvedPool {
  zone?: string;
  /** That of its MachineDeployment and its templates. */
  objectName: string;
}

/** The variables that a pool sets, by name or through the keys that stand for them. */
export function ownVariables(pool: Pool, { pool: keys = {} }: Honours = {}): Record<string, string> {
  return {
    ...pool.variables,
    ...(keys.machineType && pool.machineType !== undefined && { [keys.machineType]: pool.machineType }),
    ...(keys.diskGiB && pool.diskGiB !== undefined && { [keys.diskGiB]: String(pool.diskGiB) }),
  };
}

/** One for `workers`, or one for each of `pools` in their order. `answers` come with their defaults. */
export function resolvedPools(answers: Answers, honours: Honours = {}): ResolvedPool[] {
  return poolsOf(answers).map((pool) => {
    const own = ownVariables(pool, honours);
    const variables = { ...answers.variables, ...own };
    const { machineType = '', diskGiB = '', zones: { variable = '' } = {} } = honours.pool ?? {};
    const listed = (zone: string | undefined): string[] | undefined => (zone ? [zone] : undefined);
    return {
      ...pool,
      machineType: variables[machineType],
      diskGiB: variables[diskGiB] ? Number(variables[diskGiB]) : undefined,
      zones: pool.zones ?? listed(own[variable]) ?? answers.zones ?? listed(variables[variable]) ?? [],
      spot: pool.spot ?? false,
      variables,
    };
  });
}

/** Even shares, of which the first take what is left over. */
export function sharesOf(size: number, parts: number): number[] {
  return Array.from({ length: parts }, (_, index) => Math.floor(size / parts) + Number(index < size % parts));
}

/** The name of a MachineDeployment is also a label's value. */
export function canSpread(cluster: string, pool: string): boolean {
  return `${cluster}-${pool}-z2`.length <= 63;
}

export function workerGroups(answers: Answers, honours?: Honours): WorkerGroup[] {
  return resolvedPools(answers, honours).flatMap((pool) =>
    sharesOf(pool.size, Math.max(1, pool.zones.length)).map((size, index) => ({
      ...pool,
      size,
      zone: pool.zones[index],
      objectName: `${answers.name}-${pool.name}${index > 0 ? `-z${index + 1}` : ''}`,
    })),
  );
}

/** A line of the plan for each pool. `detail` need not name the pool, its zones or spot. */
export function billedByPool(
  what: string,
  answers: Answers,
  honours: Honours,
  detail: (pool: ResolvedPool) => string,
): PlannedResource[] {
  return resolvedPools(answers, honours).map((pool) => {
    const { name, size, spot, zones } = pool;
    const place = zones.length > 0 && `in ${zones.length > 1 ? 'zones' : 'zone'} ${zones.join(', ')}`;
    const parts = [detail(pool), spot && 'spot', place].filter(Boolean);
    return billed(answers.pools ? `${what} in ${name}` : what, size, parts.join(', '));
  });
}

/** Where the user gave a variable of the pool at `index`, for a check to name. */
export function poolField(answers: Answers, { pool: keys = {} }: Honours, index: number, variable: string): string {
  const pool = answers.pools?.[index];
  const key = (['machineType', 'diskGiB'] as const).find((one) => keys[one] === variable && pool?.[one] !== undefined);
  if (key) return `pools.${index}.${key}`;
  return `${pool?.variables?.[variable] === undefined ? '' : `pools.${index}.`}variables.${variable}`;
}

/** What an upgrade calls a pool's own variable. */
export const inPool = (pool: string, variable: string): string => `pools.${pool}.${variable}`;

/** The cluster's variables and its pools' own in one map. */
export function allVariables({ variables, pools = [] }: Answers): Record<string, string> {
  const own = pools.flatMap((pool) =>
    Object.entries(pool.variables ?? {}).map(([variable, value]) => [inPool(pool.name, variable), value] as const),
  );
  return { ...variables, ...Object.fromEntries(own) };
}

/** The reverse of `allVariables`. */
export function withAllVariables(answers: Answers, all: Record<string, string>): Answers {
  const under = (prefix: string): Record<string, string> =>
    Object.fromEntries(
      Object.entries(all).flatMap(([name, value]) =>
        name.startsWith(prefix) && (prefix || !name.startsWith('pools.')) ? [[name.slice(prefix.length), value]] : [],
      ),
    );
  const pools = answers.pools?.map((pool) => ({ ...pool, variables: under(inPool(pool.name, '')) }));
  return { ...answers, pools, variables: under('') };
}
