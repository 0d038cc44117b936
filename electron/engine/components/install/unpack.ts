import { createReadStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { addAbortSignal, pipeline } from 'node:stream';
import { createZstdDecompress } from 'node:zlib';
import { extract } from 'tar';
import { unlessMissing } from '../../../../shared/node/storage/files.ts';
import { sha256OfFile } from '../hash.ts';
import { damagedPackage, type PackedEntry } from '../packed.ts';
import type { BuildContext } from './job.ts';

const CHUNK_BYTES = 1 << 20;

/** Fills `context.output` from a packaged archive, after checking the archive's hash. */
export async function unpack({ archive, sha256 }: PackedEntry, context: BuildContext): Promise<void> {
  const { output, signal } = context;
  context.report({ activity: 'unpacking' });
  const found = await unlessMissing(sha256OfFile(archive, signal));
  if (found !== sha256) throw damagedPackage(archive, found ? 'it has changed since it was packed' : 'it is gone');
  await mkdir(output);
  // Not awaited as a pipeline: tar closes its input after the last entry, which a pipeline takes for a failure.
  const input = addAbortSignal(
    signal,
    pipeline(
      createReadStream(archive, { highWaterMark: CHUNK_BYTES }),
      createZstdDecompress({ chunkSize: CHUNK_BYTES }),
      () => undefined,
    ),
  );
  // Strict, so that a full disk fails the whole extraction instead of one file.
  await extract({ input, cwd: output, strict: true, preserveOwner: false });
}
