// The answers that are lists. A draft holds them flat, as `hosts.0.address`, so that each value keeps its place.
import type { Answers, HostAnswer, HostRole, Pool } from '../../../shared/common/answers.ts';
import { hostsIn, placedHosts } from '../../../shared/common/hosts.ts';
import type { Draft } from './draft.ts';

/** `map` and `list` hold text. */
export type EntryKeys = Record<string, 'text' | 'map' | 'list'>;

/** The keys of each list's entries. An entry that is plain text stands for its first key. */
export const LISTS: Record<string, EntryKeys> = {
  pools: { name: 'text', size: 'text', labels: 'map', taints: 'list', variables: 'map' },
  hosts: { address: 'text', role: 'text', pool: 'text', name: 'text', nodeAddress: 'text' },
  addons: { name: 'text' },
};

const NO_CHARTS =
  'is for a Helm chart, which Slipway does not install. Install it with `helm` once the cluster is ready.';

/** The keys of entries that are refused by name, each with what completes its sentence. */
export const REFUSED_KEYS: Record<string, string> = {
  'addons.chart': NO_CHARTS,
  'addons.namespace': NO_CHARTS,
  'addons.values': NO_CHARTS,
};

export function countIn(draft: Draft, field: string): number | undefined {
  const text = draft.get(field)?.text;
  if (text === undefined) return undefined;
  return /^\d+$/.test(text) ? Number(text) : Number.NaN;
}

/** `read` gets each entry's field, such as `hosts.0`. An empty list is no answer. */
export function listIn<Entry>(draft: Draft, list: string, read: (entry: string) => Entry): Entry[] | undefined {
  const entries: Entry[] = [];
  while (draft.has(`${list}.${entries.length}`)) entries.push(read(`${list}.${entries.length}`));
  return entries.length > 0 ? entries : undefined;
}

function mapIn(draft: Draft, map: string): Record<string, string> | undefined {
  if (!draft.has(map)) return undefined;
  const given = [...draft].filter(([field]) => field.startsWith(`${map}.`));
  return Object.fromEntries(given.map(([field, { text }]) => [field.slice(map.length + 1), text]));
}

/** A count that is left out is that of the hosts listed for it. */
export function shapeIn(
  draft: Draft,
  defaults: Pick<Answers, 'controlPlanes' | 'workers'>,
): Pick<Answers, 'controlPlanes' | 'workers' | 'pools' | 'hosts'> {
  const textOf = (field: string): string | undefined => draft.get(field)?.text;
  const hosts = listIn(draft, 'hosts', (entry): HostAnswer => ({
    address: textOf(`${entry}.address`) ?? '',
    // `problemsOf` refuses any other role.
    role: textOf(`${entry}.role`) as HostRole | undefined,
    pool: textOf(`${entry}.pool`),
    name: textOf(`${entry}.name`),
    nodeAddress: textOf(`${entry}.nodeAddress`),
  }));
  const marked = hosts?.filter(({ role }) => role === 'control-plane').length;
  const controlPlanes = countIn(draft, 'controlPlanes') ?? (marked || defaults.controlPlanes);
  const names = listIn(draft, 'pools', (entry) => ({ entry, name: textOf(`${entry}.name`) ?? '', size: 0 }));
  const placed = hosts && placedHosts({ hosts, pools: names, controlPlanes });
  const pools = names?.map(({ entry, name }): Pool => ({
    name,
    size: countIn(draft, `${entry}.size`) ?? (placed ? hostsIn(placed, name).length : Number.NaN),
    labels: mapIn(draft, `${entry}.labels`),
    taints: listIn(draft, `${entry}.taints`, (taint) => textOf(taint) ?? ''),
    variables: mapIn(draft, `${entry}.variables`),
  }));
  const workers =
    countIn(draft, 'workers') ??
    pools?.reduce((sum, { size }) => sum + (size || 0), 0) ??
    placed?.filter(({ role }) => role === 'worker').length ??
    defaults.workers;
  return { controlPlanes, workers, pools, hosts };
}

/** Where the user wrote this field, or else the nearest that holds it. */
export function placeIn(draft: Draft, field: string): string | undefined {
  const [list = ''] = field.split('.');
  const holder = Object.hasOwn(LISTS, list) && field.includes('.') && field.slice(0, field.lastIndexOf('.'));
  return draft.get(field)?.place ?? (holder ? placeIn(draft, holder) : undefined);
}
