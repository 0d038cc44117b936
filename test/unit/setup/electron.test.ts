import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { crc32, deflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { sha256 } from '../../../electron/engine/components/hash.ts';
import { pinnedElectron, provideElectron } from '../../../scripts/setup/electron.ts';
import { quietJob, useEmptyCache, useMirror } from '../components/fixtures.ts';

/** A zip of one executable. */
function zipOf(name: string, contents: Buffer) {
  const short = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
  const long = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const packed = deflateRawSync(contents);
  const details = [short(20, 0, 8, 0, 0), long(crc32(contents), packed.length, contents.length), short(name.length, 0)];
  const entry = Buffer.concat([long(0x04034b50), ...details, Buffer.from(name), packed]);
  const index = Buffer.concat([
    long(0x02014b50),
    short(0x314),
    ...details,
    short(0, 0, 0),
    long(0o100755 << 16, 0),
    Buffer.from(name),
  ]);
  return Buffer.concat([entry, index, long(0x06054b50), short(0, 0, 1, 1), long(index.length, entry.length), short(0)]);
}

// Large, because some unzip libraries stall on a file of many chunks.
const PROGRAM = Buffer.from(`#!/bin/sh\necho Electron; exit\n${randomBytes(2e6).toString('hex')}`);
const ARCHIVE = zipOf('electron', PROGRAM);

test("Electron's own download is unpacked whole into the cache", async () => {
  useEmptyCache();
  const release = { ...pinnedElectron(), sha256: sha256(ARCHIVE) };
  await useMirror({ [release.url]: ARCHIVE });
  const program = await provideElectron(release, quietJob);
  expect(readFileSync(program).equals(PROGRAM)).toBe(true);
  expect(execFileSync(program, { encoding: 'utf8' })).toBe('Electron\n');
});

test("a download without the checksum that Electron's package carries is refused", async () => {
  useEmptyCache();
  const release = pinnedElectron();
  await useMirror({ [release.url]: ARCHIVE });
  await expect(provideElectron(release, quietJob)).rejects.toMatchObject({
    code: 'checksum-mismatch',
    message: expect.stringMatching(/upstream publishes [0-9a-f]{64}/),
  });
});
