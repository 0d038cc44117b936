import { basename, join } from 'node:path';

/** A program of ours that runs as a process of its own, from the build's output folder. */
export function bundlePath(name: 'local-provider.mjs' | 'local-guest.mjs' | 'drop-cgroups.mjs'): string {
  const here = import.meta.dirname;
  // Tests import this file from the sources.
  return basename(here) === 'host' ? join(here, '..', '..', '..', '..', 'dist', name) : join(here, name);
}
