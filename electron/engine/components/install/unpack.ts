import { createReadStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { addAbortSignal, pipeline } from 'node:stream';
// Not by name: the script that fetches Node 24 bundles this file, and runs on a Node that has no zstd.
import zlib from 'node:zlib';
import { extract } from 'tar';
import { unlessMissing } from '../../../../shared/node/storage/files.ts';
import { sha256OfFile } from '../hash.ts';
import { damagedPackage, type PackedEntry } from '../packed.ts';
import type { Workshop } from './job.ts';

const CHUNK_BYTES = 1 << 20;

/** Fills the workshop's output from a package's archive, once that has the hash that it was packed with. */
export async function unpack({ archive, sha256 }: PackedEntry, workshop: Workshop): Promise<void> {
  const { output, signal } = workshop;
  workshop.report({ activity: 'unpacking' });
  const found = await unlessMissing(sha256OfFile(archive, signal));
  if (found !== sha256) throw damagedPackage(archive, found ? 'it has changed since it was packed' : 'it is gone');
  await mkdir(output);
  // Not awaited as a pipeline: tar closes its input after the last entry, which a pipeline takes for a failure.
  const input = addAbortSignal(
    signal,
    pipeline(
      createReadStream(archive, { highWaterMark: CHUNK_BYTES }),
      zlib.createZstdDecompress({ chunkSize: CHUNK_BYTES }),
      () => undefined,
    ),
  );
  // Strict, so that a full disk fails the whole instead of one file.
  await extract({ input, cwd: output, strict: true, preserveOwner: false });
}
