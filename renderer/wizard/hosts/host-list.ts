// Changes to the draft's hosts and pools, and the counts that follow from them.
import type { Answers, HostAnswer, Pool } from '../../../shared/common/answers.ts';
import { DEFAULT_POOL, hostsIn, placedHosts, poolsOf } from '../../../shared/common/hosts.ts';

export type HostList = Pick<Answers, 'hosts' | 'pools' | 'controlPlanes' | 'workers'>;

/** Each with its role, which then no longer depends on its place in the list. An empty list starts with a blank row. */
export function rowsOf(list: HostList): HostAnswer[] {
  if (!list.hosts?.length) return [{ address: '', role: 'control-plane' }];
  return placedHosts(list).map((host) => (list.pools ? host : { ...host, pool: undefined }));
}

/** A group's count follows its number of hosts, less as many spares as it had. */
export function withHosts(list: HostList, hosts: HostAnswer[]): HostList {
  const [before, after] = [placedHosts(list), placedHosts({ ...list, hosts, controlPlanes: 0 })];
  function count(size: number, pool: string | undefined): number {
    const spares = Math.max(0, hostsIn(before, pool).length - size);
    const { length } = hostsIn(after, pool);
    return Math.max(length - spares, Math.min(length, size, 1));
  }
  const pools = poolsOf(list).map((pool) => ({ ...pool, size: count(pool.size, pool.name) }));
  const controlPlanes = count(list.controlPlanes || 1, undefined);
  return { hosts, controlPlanes, pools: list.pools && pools, workers: workersIn(pools) };
}

const workersIn = (pools: Pool[]): number => pools.reduce((sum, { size }) => sum + size, 0);

/** A pasted list gives each of its addresses a row. The first takes the row's place, and the others are workers. */
export function withPasted(list: HostList, row: number, [address = '', ...others]: string[]): HostList {
  const rows = rowsOf(list);
  const { role, pool } = rows[row] ?? {};
  const more = others.map((one): HostAnswer => ({
    address: one,
    role: 'worker',
    pool: role === 'worker' ? pool : undefined,
  }));
  return withHosts(list, rows.toSpliced(row, 1, { ...rows[row], address }, ...more));
}

/** The first pool takes the workers that there are. */
export function withNewPool(list: HostList): HostList {
  if (!list.pools) return { ...list, pools: [{ name: 'general', size: list.workers }] };
  const names = list.pools.map(({ name }) => name);
  let number = names.length + 1;
  while (names.includes(`pool-${number}`)) number++;
  return { ...list, pools: [...list.pools, { name: `pool-${number}`, size: 0 }] };
}

/** Its hosts follow a new name. */
export function withPool(list: HostList, index: number, change: Partial<Pool>): HostList {
  const old = list.pools?.[index];
  if (!list.pools || !old) return list;
  const pools = list.pools.with(index, { ...old, ...change });
  const hosts =
    list.hosts &&
    rowsOf(list).map((host) => (host.pool === old.name ? { ...host, pool: change.name ?? old.name } : host));
  return { ...list, hosts, pools, workers: workersIn(pools) };
}

/** Its hosts go to the first pool that is left. Without hosts its workers go with it, unless it is the only pool. */
export function withoutPool(list: HostList, index: number): HostList {
  if (!list.hosts) {
    const pools = list.pools?.toSpliced(index, 1) ?? [];
    return pools.length > 0 ? { ...list, pools, workers: workersIn(pools) } : { ...list, pools: undefined };
  }
  const { name = DEFAULT_POOL, size = 0 } = list.pools?.[index] ?? {};
  const [first, ...others] = list.pools?.toSpliced(index, 1) ?? [];
  const hosts = rowsOf(list).map((host) => (host.pool === name ? { ...host, pool: first?.name } : host));
  return { ...list, hosts, pools: first && [{ ...first, size: first.size + size }, ...others] };
}
