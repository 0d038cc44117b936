import { createWriteStream } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import yazl from 'yazl';
import { THIS_SYSTEM } from '../../../../shared/node/os/index.ts';
import { removeWhole } from '../../../../shared/node/storage/files.ts';
import { makeScratch } from '../../../../shared/node/storage/scratch.ts';
import { linkTarget } from '../../../../shared/node/storage/user-output.ts';
import { sha256OfFile } from '../hash.ts';
import { componentFile, componentFolder, type ComponentName } from '../index.ts';
import { pinOf } from '../pins.ts';
import { recordedHash } from '../receipt.ts';
import { buildOf, type Contents, CONTENTS_FILE, CONTENTS_FORMAT } from './contents.ts';

/** The file appears whole or not at all. Resolves to its SHA-256. */
export async function exportComponents(
  names: readonly ComponentName[],
  path: string,
  signal: AbortSignal,
): Promise<string> {
  const contents: Contents = { format: CONTENTS_FORMAT, system: THIS_SYSTEM, components: [] };
  const files = new Map<string, string>();
  for (const name of names) {
    const sha256: Record<string, string> = {};
    for (const file of pinOf(name).files) {
      files.set(`${name}/${file}`, await componentFile(name, file, signal));
      sha256[file] = (await recordedHash(componentFolder(name), file)) ?? '';
    }
    contents.components.push({ name, build: buildOf(name), sha256 });
  }

  const target = await linkTarget(path);
  const scratch = await makeScratch(dirname(target), '.slipway-export-');
  const partial = join(scratch, 'partial');
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  zip.on('error', (error: Error) => output.destroy(error));
  zip.addBuffer(Buffer.from(JSON.stringify(contents, null, 2)), CONTENTS_FILE);
  for (const [inArchive, source] of files) zip.addFile(source, inArchive, { compressionLevel: 1 });
  zip.end();
  try {
    await pipeline(output, createWriteStream(partial, { flush: true }), { signal });
    await rename(partial, target);
  } finally {
    await removeWhole(scratch);
  }
  return sha256OfFile(path, signal);
}
