import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sha256 } from '../../../electron/engine/components/hash.ts';
import { textEntry, writeArchive } from '../../../electron/engine/models/charms/write-archive.ts';
import { openCharmArchive } from '../../../shared/node/juju/charm-archive.ts';
import { TestHome } from '../../support/home.ts';

const CONTENTS = 'slipway-components.json';
const online = new TestHome();
const exported = online.file('parts.zip');
const small = online.file('small.zip');

beforeAll(() => online.ok('components', 'export', small, '--platform', 'addons'));
afterAll(() => online[Symbol.asyncDispose]());

/** No network, no Go and an empty cache. */
function offlineMachine() {
  const home = new TestHome();
  Object.assign(home.env, { SLIPWAY_CACHE: join(home.folder, 'cache'), PATH: '/nonexistent' });
  return home;
}

async function stateOf(home: TestHome, name: string) {
  return (await home.ok('components', 'list')).components.find((one: any) => one.name === name);
}

/** A copy of the small export, with one of its files rewritten. */
async function edited(file: string, edit: (text: string) => string) {
  using archive = await openCharmArchive(small);
  const entries = [];
  for (const { path, content } of archive.entries) {
    const text = Buffer.concat(await Array.fromAsync(content())).toString();
    entries.push(textEntry(path, path.endsWith(file) ? edit(text) : text));
  }
  await writeArchive(entries, online.file('edited.zip'));
  return online.file('edited.zip');
}

function cutShort() {
  return online.file('cut.zip', readFileSync(small).subarray(0, -30));
}

test('an export carries a program to a machine that cannot build it, and repairs it there', async () => {
  await using offline = offlineMachine();
  const written = await online.ok('components', 'export', exported, '--platform', 'etcd', '--platform', 'addons');
  expect(written.sha256).toBe(sha256(readFileSync(exported)));
  expect(await stateOf(offline, 'etcd')).toMatchObject({
    state: 'missing',
    platforms: expect.arrayContaining(['aws']),
  });

  expect(await offline.ok('components', 'import', exported)).toMatchObject({ imported: ['etcd', 'addons'] });
  const { state, folder, version } = await stateOf(offline, 'etcd');
  expect(state).toBe('ready');
  expect(execFileSync(join(folder, 'bin/etcd'), ['--version']).toString()).toContain(version.slice(1));

  writeFileSync(join(folder, 'bin/etcd'), 'damaged');
  expect((await offline.run('--json', 'components', 'export', offline.file('no.zip'))).result.error.code).toBe(
    'component-damaged',
  );
  expect(readdirSync(offline.file('.'))).toEqual([]);
  expect(await offline.ok('components', 'import', exported)).toMatchObject({ imported: ['etcd'], present: ['addons'] });
});

test.each([
  [
    'a changed file',
    () => edited('cluster-template-powervs.yaml', (text) => `${text}#`),
    /powervs.yaml does not match its hash/,
  ],
  [
    'another CPU',
    () => edited(CONTENTS, (text) => text.replace(/"system": "\w+-\w+"/, '"system": "plan9-mips"')),
    /for plan9-mips/,
  ],
  ['a newer format', () => edited(CONTENTS, (text) => text.replace('"format": 1', '"format": 2')), /newer Slipway/],
  [
    'other pins',
    () => edited(CONTENTS, (text) => text.replace('"addons-1-', '"addons-0-')),
    /no component of this version/,
  ],
  ['a cut file', cutShort, /cut short/],
  ['no file', () => online.file('absent.zip'), /no such file/],
])('importing %s is refused, and installs nothing', async (_, make, message) => {
  await using offline = offlineMachine();
  const { code, stderr } = await offline.run('components', 'import', await make());
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(existsSync(offline.env.SLIPWAY_CACHE!)).toBe(false);
});

test('install knows a platform’s components, and suggests a misspelt name', async () => {
  expect(await online.ok('components', 'install', 'vsphere')).toMatchObject({
    components: expect.arrayContaining(['cluster-api', 'kubeadm-bootstrap', 'kubeadm-control-plane', 'vsphere']),
    installed: [],
  });
  const { code, stderr } = await online.run('components', 'install', 'vspere');
  expect([code, stderr]).toEqual([2, expect.stringContaining('"vsphere"')]);
});
