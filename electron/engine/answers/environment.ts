import { ownValue } from '../../../shared/common/maps.ts';
import type { Platform } from '../platforms/platform.ts';
import type { Given } from './draft.ts';

/** A variable's own name, then those that stand for it. */
export function namesOf(variable: string, { account }: Platform): string[] {
  const aliases = Object.entries(account?.aliases ?? {}).filter(([, meant]) => meant === variable);
  return [variable, ...aliases.map(([alias]) => alias)];
}

/** An empty one counts as unset. */
export function fromEnvironment(
  variable: string,
  platform: Platform,
  environment: NodeJS.ProcessEnv,
): Given | undefined {
  for (const name of namesOf(variable, platform)) {
    const text = ownValue(environment, name);
    if (text) return { text, place: `$${name}` };
  }
  return undefined;
}
