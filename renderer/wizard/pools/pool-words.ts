import type { Pool } from '../../../shared/common/answers.ts';
import { pairWords } from '../settings/values.ts';

/** What a pool says beyond its name, size, machine type and disk, as a line for each key. */
export function poolDetails({ spot, zones = [], labels, taints = [], variables }: Pool): string[] {
  const lists = { Zones: zones, Labels: pairWords(labels), Taints: taints, Variables: pairWords(variables) };
  const lines = Object.entries(lists).flatMap(([what, words]) =>
    words.length > 0 ? [`${what}: ${words.join(', ')}`] : [],
  );
  return spot ? ['Spot', ...lines] : lines;
}
