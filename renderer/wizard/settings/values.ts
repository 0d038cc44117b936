// Between what is typed and what the answers hold. A key that says nothing is left out.
import { stringify } from 'yaml';
import { ARGUMENT_KEYS, type ArgumentKey, type KubernetesSettings } from '../../../shared/common/answers.ts';
import type { Fields } from '../../../shared/common/maps.ts';

export const PROGRAMS: Record<ArgumentKey, string> = {
  apiServerArgs: 'API server',
  controllerManagerArgs: 'Controller manager',
  schedulerArgs: 'Scheduler',
  kubeletArgs: 'Kubelet',
};

export interface Pair {
  name: string;
  value: string;
}

export interface Argument extends Pair {
  program: ArgumentKey;
}

export function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.values(value).some((item) => item !== undefined) ? value : undefined;
}

export const wordsOf = (text: string): string[] | undefined => unlessEmpty(text.split(/[\s,]+/).filter(Boolean));

export const pairsIn = (map: Record<string, string> = {}): Pair[] =>
  Object.entries(map).map(([name, value]) => ({ name, value }));

export const mapOf = (pairs: Pair[]): Record<string, string> | undefined =>
  unlessEmpty(Object.fromEntries(pairs.map(({ name, value }) => [name.trim(), value])));

/** `tier=web` */
export const pairWords = (map: Record<string, string | boolean> = {}): string[] =>
  Object.entries(map).map((pair) => pair.join('='));

export const labelsOf = (words: string[] = []): Record<string, string> | undefined =>
  mapOf(words.map((word) => ({ name: word.split('=')[0] ?? '', value: word.replace(/^[^=]*=?/, '') })));

export const argumentsIn = (settings: KubernetesSettings = {}): Argument[] =>
  ARGUMENT_KEYS.flatMap((program) => pairsIn(settings[program]).map((pair) => ({ ...pair, program })));

export function withArguments(
  settings: KubernetesSettings | undefined,
  all: Argument[],
): KubernetesSettings | undefined {
  const maps = ARGUMENT_KEYS.map((key) => [key, mapOf(all.filter(({ program }) => program === key))] as const);
  return unlessEmpty({ ...settings, ...Object.fromEntries(maps) });
}

export const patchText = (patch: Fields): string => (unlessEmpty(patch) ? stringify(patch).trimEnd() : '');
