import { InputError } from '../../../shared/common/errors.ts';
import { addedPlatform } from './custom/platform.ts';
import { addedProvider, addedProviders } from './supplied/store.ts';
import { aws } from './aws/index.ts';
import { azure } from './azure/index.ts';
import { gcp } from './gcp/index.ts';
import { ibmcloud } from './ibmcloud/index.ts';
import { local } from './local/index.ts';
import { nutanix } from './nutanix/index.ts';
import { openstack } from './openstack/index.ts';
import type { Platform } from './platform.ts';
import { powervs } from './powervs/index.ts';
import { ssh } from './ssh/index.ts';
import { vsphere } from './vsphere/index.ts';

/** The first is the default. */
export const PLATFORMS: readonly [Platform, ...Platform[]] = [
  local,
  ssh,
  aws,
  azure,
  gcp,
  openstack,
  vsphere,
  powervs,
  ibmcloud,
  nutanix,
];

/** With the providers that the user has added. */
export function allPlatforms(): Platform[] {
  return [...PLATFORMS, ...addedProviders().map(addedPlatform)];
}

export function findPlatform(id: string): Platform | undefined {
  const own = PLATFORMS.find((platform) => platform.info.id === id);
  if (own) return own;
  const added = addedProvider(id);
  return added && addedPlatform(added);
}

export function unknownPlatform(id: string): string {
  const ids = allPlatforms().map(({ info }) => info.id);
  return `There is no platform ${JSON.stringify(id)}. This Slipway has: ${ids.join(', ')}.`;
}

export function platformNamed(id: string): Platform {
  const platform = findPlatform(id);
  if (platform) return platform;
  throw new InputError('unknown-platform', unknownPlatform(id), { remedy: 'Name one of those.' });
}
