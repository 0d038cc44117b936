import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { zstdCompressSync } from 'node:zlib';
import { create } from 'tar';
import { expect, test } from 'vitest';
import { sha256OfFile } from '../../../electron/engine/components/hash.ts';
import { unpack } from '../../../electron/engine/components/install/unpack.ts';
import { quietJob, temporaryFolder, writeFiles } from './fixtures.ts';

/** Resolves to the text of the archive's one file. */
async function unpacked(compress: (tar: Buffer) => Buffer) {
  const scratch = temporaryFolder();
  writeFiles(scratch, { file: 'text' });
  const archive = join(scratch, 'entry.tar.zst');
  writeFileSync(archive, compress(await buffer(create({ cwd: scratch }, ['file']))));
  const output = join(scratch, 'output');
  await unpack({ archive, sha256: await sha256OfFile(archive, quietJob.signal) }, { ...quietJob, output, scratch });
  return readFileSync(join(output, 'file'), 'utf8');
}

test('an archive unpacks though its last entry is written before its stream ends', async () => {
  expect(await unpacked((tar) => zstdCompressSync(Buffer.concat([tar, Buffer.alloc(32 << 20)])))).toBe('text');
});

test('a failure to decompress fails the unpacking', async () => {
  await expect(unpacked((tar) => tar)).rejects.toThrow(/Unknown frame/);
});
