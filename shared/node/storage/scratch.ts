// Folders that are named after their process, so that a later one can remove what `kill -9` left.
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { identityIn, identityText, isAlive, ownIdentity } from '../process/identity.ts';
import { namesIn, removeWhole } from './files.ts';

/** Folders that cannot be removed, such as another user's, stay. */
export async function sweepScratch(parent: string, prefix: string, remove = removeWhole): Promise<void> {
  for (const name of await namesIn(parent).catch(() => [])) {
    const owner = name.startsWith(prefix) && identityIn(name.slice(prefix.length));
    if (owner && !(await isAlive(owner))) await remove(join(parent, name)).catch(() => undefined);
  }
}

/** An owner-only folder for the caller to remove. Those of processes that were killed are removed on the way. */
export async function makeScratch(parent: string, prefix: string, remove = removeWhole): Promise<string> {
  await sweepScratch(parent, prefix, remove);
  return mkdtemp(join(parent, `${prefix}${identityText(await ownIdentity())}.`));
}
