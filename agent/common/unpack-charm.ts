import { mkdir, mkdtemp, chmod, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ENTRY_POINT } from '../../shared/node/juju/charm-entries.ts';
import { openCharmArchive } from '../../shared/node/juju/charm-archive.ts';

/** `folder` must be absent or empty. It appears whole or not at all. Modes and links are kept. */
export async function unpackCharm(archive: string, folder: string, signal?: AbortSignal): Promise<void> {
  using charm = await openCharmArchive(archive);
  await mkdir(dirname(folder), { recursive: true });
  const partial = await mkdtemp(`${folder}.partial-`);
  try {
    const made = new Set<string>();
    for (const { path, type, mode, target = '', content } of charm.entries) {
      signal?.throwIfAborted();
      const destination = join(partial, path);
      const parent = type === 'folder' ? destination : dirname(destination);
      if (!made.has(parent)) await mkdir(parent, { recursive: true });
      made.add(parent);
      if (type === 'link') await symlink(target, destination);
      if (type === 'file')
        await writeFile(destination, content(), { flag: 'wx', mode: mode | (ENTRY_POINT.test(path) ? 0o755 : 0o644) });
    }
    await chmod(partial, 0o755);
    await rename(partial, folder);
  } catch (error) {
    await rm(partial, { recursive: true, force: true });
    throw error;
  }
}
