// Where Slipway's own files are: in a checkout, or in a package.
import { join } from 'node:path';

/** A package's `resources` folder. Absent in a checkout. */
export const PACKAGE_RESOURCES = /^(.*)[\\/]app\.asar(\.unpacked)?[\\/]dist$/.exec(import.meta.dirname)?.[1];

/** A program of ours that runs as a process of its own, and so lies outside a package's archive. */
export function bundlePath(
  name: 'local-provider.mjs' | 'local-supervisor.mjs' | 'ssh-provider.mjs' | 'agent.mjs',
): string {
  if (PACKAGE_RESOURCES) return join(PACKAGE_RESOURCES, 'app.asar.unpacked', 'dist', name);
  // Tests import this file from the sources.
  return join(import.meta.dirname, import.meta.filename.endsWith('.ts') ? '../../../dist' : '', name);
}
