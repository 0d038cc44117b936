// The answers that are lists or maps, out of a draft's flat fields.
import {
  type Answers,
  ARGUMENT_KEYS,
  type HostAnswer,
  type HostRole,
  type Patch,
  type Pool,
} from '../../../shared/common/answers.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { hostsIn, placedHosts } from '../../../shared/common/hosts.ts';
import { mapValues } from '../../../shared/common/maps.ts';
import type { Draft } from './draft.ts';
import { FORMS } from './forms.ts';

function flagIn(draft: Draft, field: string): boolean {
  const { text, place } = draft.get(field) ?? {};
  if (text === 'true' || text === 'false') return text === 'true';
  throw new InputError('invalid-answers', `${place}: "${field}" is true or false.`, {
    remedy: 'Correct that and try again. Nothing was changed.',
  });
}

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

function textsIn(draft: Draft, list: string): string[] | undefined {
  return listIn(draft, list, (item) => draft.get(item)?.text ?? '');
}

function mapIn(draft: Draft, map: string): Record<string, string> {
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
    taints: textsIn(draft, `${entry}.taints`),
    machineType: textOf(`${entry}.machineType`),
    diskGiB: countIn(draft, `${entry}.diskGiB`),
    zones: textsIn(draft, `${entry}.zones`),
    spot: draft.has(`${entry}.spot`) && flagIn(draft, `${entry}.spot`),
    variables: mapIn(draft, `${entry}.variables`),
  }));
  const workers =
    countIn(draft, 'workers') ??
    pools?.reduce((sum, { size }) => sum + (size || 0), 0) ??
    placed?.filter(({ role }) => role === 'worker').length ??
    defaults.workers;
  return { controlPlanes, workers, pools, hosts };
}

/** Its paths are as they were written. */
export function clusterKeysIn(draft: Draft): Partial<Answers> {
  const textOf = (field: string): string | undefined => draft.get(field)?.text;
  const gates = 'kubernetes.featureGates';
  // A registry's name has dots of its own.
  const hosts = Object.keys(mapIn(draft, 'registries')).filter(
    (key) => !(key.endsWith('.mirror') && draft.has(`registries.${key.slice(0, -'.mirror'.length)}`)),
  );
  return {
    zones: textsIn(draft, 'zones'),
    tags: mapIn(draft, 'tags'),
    apiAllowedRanges: textsIn(draft, 'apiAllowedRanges'),
    kubernetes: {
      featureGates: mapValues(mapIn(draft, gates), (_, gate) => flagIn(draft, `${gates}.${gate}`)),
      ...Object.fromEntries(ARGUMENT_KEYS.map((key) => [key, mapIn(draft, `kubernetes.${key}`)])),
    },
    proxy: { http: textOf('proxy.http'), https: textOf('proxy.https'), noProxy: textsIn(draft, 'proxy.noProxy') },
    authorities: textsIn(draft, 'authorities'),
    registries: Object.fromEntries(hosts.map((host) => [host, { mirror: textOf(`registries.${host}.mirror`) ?? '' }])),
    patches: listIn(draft, 'patches', (entry) => ({
      kind: textOf(`${entry}.kind`) ?? '',
      name: textOf(`${entry}.name`),
      patch: JSON.parse(textOf(`${entry}.patch`) ?? '{}') as Patch['patch'],
    })),
  };
}

/** Where the user wrote this field, or else the nearest that holds it. */
export function placeIn(draft: Draft, field: string): string | undefined {
  const [list = ''] = field.split('.');
  const holder = Object.hasOwn(FORMS, list) && field.includes('.') && field.slice(0, field.lastIndexOf('.'));
  return draft.get(field)?.place ?? (holder ? placeIn(draft, holder) : undefined);
}
