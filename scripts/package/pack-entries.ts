// Compresses entries of the cache for a package. Each archive is itself kept in the cache, for the next package.
import { createWriteStream } from 'node:fs';
import { copyFile, mkdir, readdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { constants, createZstdCompress } from 'node:zlib';
import { create } from 'tar';
import { withProgress } from '../../electron/cli/progress.ts';
import { cacheFolder } from '../../electron/engine/components/cache.ts';
import { sha256OfFile } from '../../electron/engine/components/hash.ts';
import type { BuildContext } from '../../electron/engine/components/install/job.ts';
import { fillCacheEntry } from '../../electron/engine/components/install/staging.ts';
import { archiveName, PACKED_INDEX } from '../../electron/engine/components/packed.ts';

/** The long window finds the libraries that Kubernetes' programs have in common. 2^27 is the most that readers allow. */
const COMPRESSION = {
  [constants.ZSTD_c_compressionLevel]: 9,
  [constants.ZSTD_c_enableLongDistanceMatching]: 1,
  [constants.ZSTD_c_windowLog]: 27,
};

async function compress(entry: string, context: BuildContext): Promise<void> {
  const { output, signal } = context;
  context.report({ activity: 'compressing' });
  await mkdir(output);
  await pipeline(
    create({ cwd: entry, portable: true, noMtime: true, strict: true }, (await readdir(entry)).sort()),
    createZstdCompress({ params: COMPRESSION, chunkSize: 1 << 20 }),
    createWriteStream(join(output, archiveName(entry))),
    { signal },
  );
}

/** Fills `into` with an archive of each entry, and their index. */
export async function packEntries(entries: readonly string[], into: string, signal: AbortSignal): Promise<void> {
  await mkdir(into, { recursive: true });
  const index: Record<string, string> = {};
  for (const entry of entries) {
    const folder = join(cacheFolder(), 'packed', basename(entry));
    await withProgress(basename(entry), signal, (job) =>
      fillCacheEntry({ folder, make: (context) => compress(entry, context) }, job),
    );
    const name = archiveName(entry);
    await copyFile(join(folder, name), join(into, name));
    index[name] = await sha256OfFile(join(into, name), signal);
  }
  await writeFile(join(into, PACKED_INDEX), `${JSON.stringify(index, null, 2)}\n`);
}
