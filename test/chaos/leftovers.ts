import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { TestHome } from '../support/home.ts';

/** Gives its commands a temporary folder that nothing else uses, and returns that. */
export function ownTemporaryFolder(home: TestHome) {
  mkdirSync((home.env.TMPDIR = home.file('tmp')));
  return home.env.TMPDIR;
}

/** Claims on locks, half-written files, and folders that were being made or removed. A node's own disk is passed over. */
export function strayFiles(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (/^\.|^tmp$|^images-|@.+@|(\.json|kubeconfig)\.\d+$/.test(entry.name)) return [path];
    return entry.isDirectory() && entry.name !== 'sandbox' ? strayFiles(path) : [];
  });
}
