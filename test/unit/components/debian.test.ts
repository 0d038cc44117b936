import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { dataOf, debianPinsFile, unpackDebianPackages } from '../../../electron/engine/components/install/debian.ts';
import { CPU } from '../../../shared/node/os/index.ts';
import { quietJob, shadowProgram, temporaryFolder, useMirror } from './fixtures.ts';

function archiveOf(members: [name: string, contents: Uint8Array][]) {
  const parts = members.flatMap(([name, contents]) => [
    Buffer.from(`${name.padEnd(48)}${String(contents.length).padEnd(10)}\`\n`),
    contents,
    Buffer.from('\n'.repeat(contents.length % 2)),
  ]);
  return Buffer.concat([Buffer.from('!<arch>\n'), ...parts]);
}

test('the files of a package are found whatever comes before them, and a package cut short is refused', async () => {
  const bytes = fc.uint8Array({ minLength: 1, maxLength: 200 });
  const property = fc.property(bytes, bytes, fc.nat(), (control, data, cut) => {
    const deb = archiveOf([
      ['debian-binary', Buffer.from('2.0\n')],
      ['control.tar.xz', control],
      ['data.tar.xz', data],
    ]);
    expect(dataOf(deb)).toEqual(Buffer.from(data));
    expect(() => dataOf(deb.subarray(0, cut % (deb.length - 1)))).toThrow('holds no files');
  });
  await fc.assert(property, { seed: 14 });
});

test('without apt, a file that has left the pool is asked of the snapshots, and must have its pinned hash', async () => {
  const [first] = Object.values<any>(JSON.parse(readFileSync(debianPinsFile(), 'utf8'))[CPU.debian]);
  const snapshot = `https://snapshot.debian.org/file/${first.sha1}`;
  const mirror = await useMirror({ [snapshot]: 'another file' });
  shadowProgram('apt-get', 'exit 100');
  const scratch = temporaryFolder();
  const unpacking = unpackDebianPackages(join(scratch, 'root'), { ...quietJob, scratch, output: join(scratch, 'out') });
  await expect(unpacking).rejects.toMatchObject({ code: 'checksum-mismatch' });
  expect(mirror.requests).toEqual([first.url, snapshot]);
});
