// The flags of `cluster create` for the answers that are lists or maps. They add to a file's maps, pools and patches,
// and take the place of its other lists.
import { InputError } from '../../../shared/common/errors.ts';
import { parseJson } from '../../../shared/common/json.ts';
import { isFields, ownValue } from '../../../shared/common/maps.ts';
import { suggestion } from '../../../shared/common/suggestion.ts';
import type { Draft } from '../../engine/answers/draft.ts';
import { listIn } from '../../engine/answers/lists.ts';
import { parsePairs } from '../grammar/pairs.ts';

const MAPS = {
  tag: 'tags',
  featureGate: 'kubernetes.featureGates',
  apiServerArg: 'kubernetes.apiServerArgs',
  controllerManagerArg: 'kubernetes.controllerManagerArgs',
  schedulerArg: 'kubernetes.schedulerArgs',
  kubeletArg: 'kubernetes.kubeletArgs',
} as const;
const LISTS = {
  zone: 'zones',
  apiAllowedRange: 'apiAllowedRanges',
  authority: 'authorities',
  nodeNoProxy: 'proxy.noProxy',
} as const;
const POOL_TEXTS = ['size', 'machineType', 'diskGiB', 'spot'];
const POOL_LISTS: Record<string, string> = { zone: 'zones', taint: 'taints' };
const POOL_KEYS = [...POOL_TEXTS, ...Object.keys(POOL_LISTS), 'label'];

type Repeated = keyof typeof MAPS | keyof typeof LISTS | 'pool' | 'registryMirror' | 'patch';
export type ShapeFlags = Partial<Record<Repeated, string[]>> & { nodeProxy?: string };

const flagOf = (option: string): string => `--${option.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
const entriesOf = (draft: Draft, list: string): string[] => listIn(draft, list, (entry) => entry) ?? [];

function setList(draft: Draft, list: string, items: readonly string[], place: string): void {
  if (items.length === 0) return;
  for (const entry of entriesOf(draft, list)) draft.delete(entry);
  draft.set(list, { text: '', place });
  for (const [index, text] of items.entries()) draft.set(`${list}.${index}`, { text, place });
}

function addEntry(draft: Draft, list: string, place: string): string {
  const entry = `${list}.${entriesOf(draft, list).length}`;
  if (!draft.has(list)) draft.set(list, { text: '', place });
  draft.set(entry, { text: '', place });
  return entry;
}

function splitPair(text: string): [key: string, value?: string] {
  const at = text.indexOf('=');
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

/** `NAME,KEY=VALUE,…` */
function setPool(draft: Draft, given: string): void {
  const [name = '', ...parts] = given.split(',');
  const place = /^[\w-]+$/.test(name) ? `--pool ${name}` : '--pool';
  const named = entriesOf(draft, 'pools').find((one) => draft.get(`${one}.name`)?.text === name);
  const entry = named ?? addEntry(draft, 'pools', place);
  const set = (field: string, text: string): void => void draft.set(`${entry}.${field}`, { text, place });
  const pairs = parts.map(splitPair);
  set('name', name);
  for (const [key, value] of pairs) {
    const isVariable = /^[A-Z][A-Z\d_]*$/.test(key);
    if (!(isVariable || POOL_KEYS.includes(key)) || (value === undefined && key !== 'spot')) {
      const hint = POOL_KEYS.includes(key) ? '' : suggestion(key, POOL_KEYS);
      throw new InputError('usage', `${place}: ${JSON.stringify(key)} is not a pool’s KEY=VALUE.${hint}`, {
        remedy: `The keys are ${POOL_KEYS.join(', ')} and variables. For example: --pool web,size=3,zone=a,zone=b`,
      });
    }
    const [label, text = ''] = splitPair(value ?? '');
    if (key === 'label') set(`labels.${label}`, text);
    else if (!ownValue(POOL_LISTS, key)) set(isVariable ? `variables.${key}` : key, value ?? 'true');
  }
  for (const [key, list] of Object.entries(POOL_LISTS)) {
    const items = pairs.flatMap(([one, value = '']) => (one === key ? [value] : []));
    setList(draft, `${entry}.${list}`, items, place);
  }
}

/** `KIND=JSON` or `KIND/NAME=JSON` */
function addPatch(draft: Draft, given: string): void {
  const [, kind = '', name = '', patch = ''] = /^(\w+)(?:\/([\w.-]+))?=(.*)$/s.exec(given) ?? [];
  if (!isFields(parseJson(patch))) {
    throw new InputError('usage', '--patch takes KIND=JSON or KIND/NAME=JSON, where JSON is an object.', {
      remedy: `For example: --patch 'MachineDeployment={"metadata":{"labels":{"team":"web"}}}'`,
    });
  }
  const place = `--patch ${kind}`;
  const entry = addEntry(draft, 'patches', place);
  for (const [key, text] of Object.entries({ kind, name, patch })) draft.set(`${entry}.${key}`, { text, place });
}

export function addShapeFlags(draft: Draft, flags: ShapeFlags): void {
  for (const [option, map] of Object.entries(MAPS)) {
    const place = flagOf(option);
    for (const [key, text] of Object.entries(parsePairs(place, flags[option as Repeated]))) {
      draft.set(`${map}.${key}`, { text, place });
      // For a refusal of the whole key.
      const [top = ''] = map.split('.');
      if (!draft.has(top)) draft.set(top, { text: '', place });
    }
  }
  for (const [option, list] of Object.entries(LISTS))
    setList(draft, list, flags[option as Repeated] ?? [], flagOf(option));
  for (const [host, text] of Object.entries(parsePairs('--registry-mirror', flags.registryMirror))) {
    const place = '--registry-mirror';
    for (const field of ['registries', `registries.${host}`]) draft.set(field, { text: '', place });
    draft.set(`registries.${host}.mirror`, { text, place });
  }
  if (flags.nodeProxy !== undefined) {
    for (const field of ['proxy', 'proxy.http', 'proxy.https'])
      draft.set(field, { text: flags.nodeProxy, place: '--node-proxy' });
  }
  for (const pool of flags.pool ?? []) setPool(draft, pool);
  for (const patch of flags.patch ?? []) addPatch(draft, patch);
}
