import { join, resolve } from 'node:path';
import { os, THIS_SYSTEM } from '../../../shared/node/os/index.ts';

/** Where built components are kept: outside the checkout, so that every clone shares them. */
export function cacheFolder(): string {
  const chosen = process.env.SLIPWAY_CACHE;
  return chosen ? resolve(chosen) : join(os.cachesFolder(), 'slipway');
}

/** The folder of one version of one thing, such as components/etcd-v3.6.17-1a2b3c4d-linux-x64. */
export function cacheEntry(shelf: 'components' | 'payloads' | 'tools', ...nameParts: string[]): string {
  return join(cacheFolder(), shelf, [...nameParts, THIS_SYSTEM].join('-'));
}
