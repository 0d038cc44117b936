import { createReadStream } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { ArchiveEntry } from '../../../../shared/node/juju/charm-archive.ts';
import { entryChecker } from '../../../../shared/node/juju/charm-entries.ts';

const LITTER =
  /(^|\/)(\.git|\.tox|\.venv|\.mypy_cache|\.ruff_cache|__pycache__|\.DS_Store)$|^([^/]*\.charm|\.unit-state\.db)$/;

/** A folder's contents as an archive would list them, in a fixed order and under the same limits. */
export async function folderEntries(root: string, leftOut: readonly string[] = []): Promise<ArchiveEntry[]> {
  const check = entryChecker();
  const entries: ArchiveEntry[] = [];
  async function walk(prefix: string): Promise<void> {
    for (const name of (await readdir(join(root, prefix))).toSorted()) {
      const path = prefix + name;
      if (LITTER.test(path) || leftOut.includes(path)) continue;
      const source = join(root, path);
      const stats = await lstat(source);
      const type = stats.isDirectory() ? 'folder' : stats.isSymbolicLink() ? 'link' : 'file';
      if (type === 'file' && !stats.isFile()) continue;
      const entry: ArchiveEntry = {
        path,
        type,
        // Whatever the umask was, so that the same files make the same archive.
        mode: stats.mode & 0o100 ? 0o755 : 0o644,
        size: type === 'file' ? stats.size : 0,
        target: type === 'link' ? await readlink(source) : undefined,
        content: () => createReadStream(source),
      };
      check(entry);
      entries.push(entry);
      if (type === 'folder') await walk(`${path}/`);
    }
  }
  await walk('');
  return entries;
}
