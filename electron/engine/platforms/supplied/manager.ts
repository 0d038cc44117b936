// The manager of a platform that Slipway has, but whose program it cannot build.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../../shared/common/errors.ts';
import { PINS } from '../../components/pins.ts';
import type { Platform } from '../platform.ts';
import { FILES, providerFile, providerFolder } from './store.ts';

export function needsSuppliedManager({ machines }: Platform): boolean {
  return machines?.managers.some((name) => !PINS[name].files.includes(`bin/${name}`)) ?? false;
}

export function hasSuppliedManager(name: string): boolean {
  return existsSync(join(providerFolder(name), FILES.manager));
}

/** The manager's path, once its hash has been checked. */
export async function suppliedManager(name: string, signal?: AbortSignal): Promise<string> {
  if (hasSuppliedManager(name)) return providerFile(name, FILES.manager, signal);
  throw new InputError('manager-not-supplied', `Slipway does not have the ${name} provider's manager program.`, {
    remedy: `Build it or take it from its image, then run \`slipway components add ${name} --manager FILE\`.`,
  });
}
