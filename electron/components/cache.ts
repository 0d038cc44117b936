import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where built components are kept: outside the checkout, so that every clone shares them. */
export function cacheFolder(): string {
  const chosen = process.env.SLIPWAY_CACHE;
  return chosen ? resolve(chosen) : join(systemCacheFolder(), 'slipway');
}

function systemCacheFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  if (process.platform === 'win32') return process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

/** The folder of one version of one thing, such as components/etcd-v3.6.17-1a2b3c4d-linux-x64. */
export function cacheEntry(shelf: 'components' | 'tools', ...nameParts: string[]): string {
  return join(cacheFolder(), shelf, [...nameParts, process.platform, process.arch].join('-'));
}
