import { aws } from './aws/index.ts';
import { local } from './local/index.ts';
import type { Platform } from './platform.ts';
import { vsphere } from './vsphere/index.ts';
import { InputError } from '../../shared/errors.ts';

/** The first is the default. */
export const PLATFORMS: readonly [Platform, ...Platform[]] = [local, aws, vsphere];

export function findPlatform(id: string): Platform | undefined {
  return PLATFORMS.find((platform) => platform.info.id === id);
}

export function unknownPlatform(id: string): string {
  return `There is no platform ${JSON.stringify(id)}. This Slipway has: ${PLATFORMS.map(({ info }) => info.id).join(', ')}.`;
}

export function platformNamed(id: string): Platform {
  const platform = findPlatform(id);
  if (platform) return platform;
  throw new InputError('unknown-platform', unknownPlatform(id), { remedy: 'Name one of those.' });
}
