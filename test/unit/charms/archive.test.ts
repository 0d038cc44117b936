import { existsSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { unpackCharm } from '../../../agent/common/unpack-charm.ts';
import { packCharm } from '../../../electron/engine/models/charms/pack-charm.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { CHARM_LIMITS, entryChecker } from '../../../shared/node/juju/charm-entries.ts';
import { type Entry, fileOf, folderOf, link, METADATA, refusalOf, scratch, SMALLEST, zipOf } from './fixtures.ts';

const { signal } = new AbortController();
const BASE = Object.entries(SMALLEST) as Entry[];

async function packAndUnpack(path: string) {
  await using packed = await packCharm(path, signal);
  const folder = join(scratch(), 'charm');
  await unpackCharm(packed.archive, folder);
  return { ...packed, folder, read: (name: string) => readFileSync(join(folder, name), 'utf8') };
}

/** Both the desktop and the operator must refuse it, and leave nothing. */
async function refusalOfArchive(bytes: Buffer) {
  const archive = fileOf(bytes);
  const parent = scratch();
  const message = await refusalOf(packCharm(archive, signal));
  expect(await refusalOf(unpackCharm(archive, join(parent, 'charm')))).toBe(message);
  expect(readdirSync(parent)).toEqual([]);
  return message;
}

test('a sound archive is used as it is, and unpacks with its modes and links', async () => {
  const archive = fileOf(await zipOf([...BASE, ['bin/tööl', 'x', 0o104755], link('hooks/install', '../dispatch')]));
  const { folder, archive: used } = await packAndUnpack(archive);
  expect(used).toBe(archive);
  expect(statSync(join(folder, 'bin/tööl')).mode & 0o7100).toBe(0o100);
  expect(statSync(join(folder, 'metadata.yaml')).mode & 0o111).toBe(0);
  expect(statSync(join(folder, 'dispatch')).mode & 0o100).toBe(0o100);
  expect(readlinkSync(join(folder, 'hooks/install'))).toBe('../dispatch');
});

test.each<[string, Entry[], RegExp]>([
  ['a parent path', [['../outside', 'x']], /"\.\.\/outside" leaves the charm's folder/],
  ['a parent path in the middle', [['src/../../outside', 'x']], /leaves the charm's folder/],
  ['a parent path with backslashes', [['..\\outside', 'x']], /leaves the charm's folder/],
  ['an absolute path', [['/outside', 'x']], /leaves the charm's folder/],
  ['an absolute link', [link('data', '/outside')], /link "data" points to "\/outside"/],
  ['a link that climbs out', [link('src/data', '../../outside')], /leaves the charm's folder/],
  ['a link that climbs out through another', [link('here', '.'), link('out', 'here/..')], /link "out"/],
  ['a file under a link', [link('here', '.'), ['here/file', 'x']], /both as a link and as a folder/],
  ['a name used twice', [['dispatch', 'x']], /"dispatch" twice/],
  ['a name that is too long', [['x'.repeat(256), 'x']], /too long/],
])('refuses %s', async (_, entries, message) => {
  expect(await refusalOfArchive(await zipOf([...BASE, ...entries]))).toMatch(message);
});

test('refuses what is empty, not a ZIP file, cut short or damaged inside', async () => {
  const whole = await zipOf([...BASE, ['src/data', 'precious']]);
  for (const bytes of [Buffer.alloc(0), Buffer.from('<html>Not found</html>'), whole.subarray(0, -30)])
    expect(await refusalOfArchive(bytes)).toMatch(/not a ZIP file, or it was cut short/);
  whole.write('X', whole.indexOf('precious'));
  expect(await refusalOfArchive(whole)).toMatch(/corrupt at "src\/data": its checksum does not match/);
});

test('refuses an entry that unpacks past the limit, whether it says so or not', async () => {
  await using packed = await packCharm(folderOf({ ...SMALLEST, zeros: Buffer.alloc(1 << 20) }), signal);
  const claiming = (size: number) => {
    const bytes = readFileSync(packed.archive);
    bytes.writeUInt32LE(size, bytes.lastIndexOf('zeros') - 46 + 24);
    return bytes;
  };
  expect(await refusalOfArchive(claiming(CHARM_LIMITS.unpackedBytes))).toMatch(/more than 1024 MiB/);
  expect(await refusalOfArchive(claiming(10))).toMatch(/corrupt at "zeros": too many bytes/);
});

test('refuses one entry too many', () => {
  const check = entryChecker();
  const add = (index: number) => check({ path: `f${index}`, type: 'file', mode: 0o644, size: 0 });
  for (let index = 0; index < CHARM_LIMITS.entries; index++) add(index);
  expect(() => add(-1)).toThrow(/more than 50000 files/);
});

test('an archive with any one byte changed is read or is refused as bad input', async () => {
  await using packed = await packCharm(folderOf(SMALLEST), signal);
  const whole = readFileSync(packed.archive);
  const property = fc.asyncProperty(fc.nat(whole.length - 1), fc.integer({ min: 1, max: 255 }), async (at, flip) => {
    const bytes = Buffer.from(whole);
    bytes[at] ^= flip;
    const outcome = await packCharm(fileOf(bytes), signal).catch((error) => error);
    if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError);
    else expect(outcome.info.name).toBe('web');
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

test('a source tree gets the files that ops reads, and the same hash whenever it is packed', async () => {
  const source = folderOf({
    'charmcraft.yaml': `type: charm\n${METADATA}config: {options: {mode: {type: string, default: "no"}}}\nactions: {go: {}}\n`,
    'src/charm.py': 'print()\n',
    'src/__pycache__/charm.pyc': '',
    '.git/config': '',
  });
  const first = await packAndUnpack(source);
  expect(readdirSync(first.folder, { recursive: true }).map(String).toSorted()).toEqual([
    'actions.yaml',
    'charmcraft.yaml',
    'config.yaml',
    'dispatch',
    'metadata.yaml',
    'src',
    'src/charm.py',
  ]);
  expect(parse(first.read('metadata.yaml'))).toEqual({ name: 'web', series: ['kubernetes'] });
  expect(parse(first.read('config.yaml'), { version: '1.1' }).options.mode.default).toBe('no');
  expect(existsSync(first.archive)).toBe(false);
  utimesSync(join(source, 'src/charm.py'), 1, 1);
  expect((await packAndUnpack(source)).sha256).toBe(first.sha256);
});

test('a folder that was saved on Windows and compressed whole becomes a charm that runs', async () => {
  const metadata = Buffer.from(`\uFEFF${METADATA.replaceAll('\n', '\r\n')}`, 'utf16le');
  const archive = await zipOf([
    ['web\\metadata.yaml', metadata],
    ['web\\dispatch', '#!/bin/sh\r\ntrue\r\n'],
  ]);
  const { read } = await packAndUnpack(fileOf(archive));
  expect([read('metadata.yaml'), read('dispatch')]).toEqual([METADATA, '#!/bin/sh\ntrue\n']);
});

test('a folder may not link to what is outside it', async () => {
  const folder = folderOf(SMALLEST);
  symlinkSync('../elsewhere', join(folder, 'lib'));
  expect(await refusalOf(packCharm(folder, signal))).toMatch(/link "lib"/);
});

test('packing that is cut short ends with the reason for that', async () => {
  const reason = new Error('out of time');
  await expect(packCharm(folderOf(SMALLEST), AbortSignal.abort(reason))).rejects.toBe(reason);
});
