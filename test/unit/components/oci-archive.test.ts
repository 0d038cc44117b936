import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isStaticProgram } from '../../../electron/engine/components/recipes/busybox.ts';
import { writeOciArchive, type LayerEntry } from '../../../electron/engine/components/install/oci-archive.ts';
import { temporaryFolder } from './fixtures.ts';

const LONG_NAME = 'n'.repeat(200);
const LAYER: LayerEntry[] = [
  { type: 'folder', path: 'tmp', mode: 0o1777 },
  { type: 'file', path: `tmp/${LONG_NAME}`, contents: 'héllo' },
  { type: 'link', path: 'short', target: `tmp/${LONG_NAME}` },
];

async function write() {
  const path = join(temporaryFolder(), 'image.tar');
  await writeOciArchive(
    path,
    ['a', 'b'].map((name) => ({ name, layers: [LAYER], config: { Cmd: [name] } })),
  );
  return path;
}

test("two images share one layer, which the system's tar reads with its modes, owners and long names", async () => {
  const archive = await write();
  const read = (path: string) => execFileSync('tar', ['-xOf', archive, path.replace('sha256:', 'blobs/sha256/')]);
  const [first, second] = JSON.parse(read('index.json').toString()).manifests.map(({ digest }) =>
    JSON.parse(read(digest).toString()),
  );
  expect(second.layers).toEqual(first.layers);

  const listing = execFileSync('tar', ['--numeric-owner', '-tvf', '-'], {
    input: read(first.layers[0].digest),
    encoding: 'utf8',
  });
  expect(listing.trim().split('\n')).toEqual([
    expect.stringMatching(/^drwxrwxrwt 0\/0 .* tmp\/$/),
    expect.stringMatching(new RegExp(`^-rw-r--r-- 0/0 +6 .* tmp/${LONG_NAME}$`)),
    expect.stringMatching(new RegExp(`^lrwxrwxrwx 0/0 .* short -> tmp/${LONG_NAME}$`)),
  ]);
});

test('the bytes do not depend on the date', async () => {
  const today = readFileSync(await write());
  vi.setSystemTime('2040-01-01');
  onTestFinished(() => void vi.useRealTimers());
  expect(readFileSync(await write()).equals(today)).toBe(true);
});

test('a program that needs shared libraries, or a script, is not taken for a static one', () => {
  expect(isStaticProgram(readFileSync('/bin/ls'))).toBe(false);
  expect(isStaticProgram(Buffer.from('#!/bin/sh\n'))).toBe(false);
});
