import { ownValue } from '../../shared/maps.ts';
import type { Platform } from '../platforms/platform.ts';
import type { Given } from './draft.ts';

/** A variable under its own name, or else under one that stands for it. An empty one counts as unset. */
export function fromEnvironment(
  variable: string,
  { cloud }: Platform,
  environment: NodeJS.ProcessEnv,
): Given | undefined {
  const aliases = Object.entries(cloud?.aliases ?? {}).filter(([, meant]) => meant === variable);
  for (const name of [variable, ...aliases.map(([alias]) => alias)]) {
    const text = ownValue(environment, name);
    if (text) return { text, place: `$${name}` };
  }
  return undefined;
}
