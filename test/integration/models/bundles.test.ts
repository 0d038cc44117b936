// A bundle of a charm from a loopback Charmhub and a local one: deployed, opened, exported and refreshed.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { cacheFolder } from '../../../electron/engine/components/cache.ts';
import { LoopbackStore } from '../../support/models/charmhub.ts';
import type { Started } from '../../support/command.ts';
import { CHECKOUT } from '../../support/home.ts';
import { TestModel } from '../../support/models/model.ts';

const PATIENTLY = { timeout: 120_000, interval: 500 };
const IMAGE = 'localhost/slipway/charm-base:python-3.12';
const model = new TestModel();
const { home } = model;
let store: LoopbackStore;
let opened: Started;
let url: string;

function copyOf(example: string) {
  cpSync(join(CHECKOUT, 'assets/charms', example), home.file(example), { recursive: true });
  return home.file(example);
}

/** As on Charmhub, its image is the store's to name. It also gains a file resource. */
async function publishWeb(channel: string) {
  const file = join(copyOf('web'), 'charmcraft.yaml');
  const notes = '  notes: {type: file, filename: notes.txt}';
  writeFileSync(
    file,
    readFileSync(file, 'utf8')
      .replace(/ +upstream-source: .*/, notes)
      .replace('Hello from Slipway', channel),
  );
  const resources = { image: { ImageName: IMAGE }, notes: `notes of ${channel}` };
  await store.publish({ folder: home.file('web'), channel, resources });
}

beforeAll(async () => {
  store = await LoopbackStore.start();
  home.env.SLIPWAY_CHARMHUB_URL = store.url;
  await Promise.all([model.create(), publishWeb('latest/stable').then(() => publishWeb('latest/edge'))]);
});
afterAll(async () => {
  await using _store = store;
  for (const hash of store.blobs.keys()) rmSync(join(cacheFolder(), 'charmhub', hash), { force: true });
  await model[Symbol.asyncDispose]();
});

const BUNDLE = `applications:
  site: {charm: ch:web, options: {port: 8000}}
  db: {charm: ./db, storage: {data: 2G}}
relations:
  - [site, db]
`;
const page = async () => (await fetch(url, { headers: { connection: 'close' } })).text();
const records = async () => (await model.get('secrets', '-l', 'slipway.io/record in (application, relation)')).items;

test('a bundle with a fault anywhere changes nothing, and a sound one ends related', async () => {
  copyOf('db');
  const refused = await model.start('deploy', home.file('bad.yaml', BUNDLE.replace('db]', 'db:cluster]'))).done;
  expect(refused).toMatchObject({ code: 2, result: { error: { message: expect.stringContaining('bad.yaml:5') } } });
  const untrusted = await model.start('deploy', home.file('bad.yaml', BUNDLE.replace('./db', './db, trust: true')))
    .done;
  expect(untrusted.result.error.code).toBe('trust-needed');
  expect(await records()).toEqual([]);

  expect(await model.app('deploy', home.file('bundle.yaml', BUNDLE))).toMatchObject({
    applications: [
      { application: 'site', units: [{ status: 'active', message: 'serving on port 8000 with db' }] },
      { application: 'db', units: [{ status: 'active' }] },
    ],
    relations: ['db:database site:database'],
  });
});

test('Open forwards the opened port to loopback', async () => {
  opened = model.start('open', 'site');
  const ready = await opened.until(({ type }) => type === 'ready');
  expect(ready).toMatchObject({ port: 8000, ports: [8000], url: `http://127.0.0.1:${ready.localPort}/` });
  ({ url } = ready);
  await expect.poll(page, PATIENTLY).toMatch(/latest\/stable[^]*db\/0 accepted password 1/);

  const taken = await model.start('open', 'site', '--local-port', String(ready.localPort)).done;
  expect(taken).toMatchObject({ code: 2, result: { error: { code: 'port-unavailable' } } });
  const deaf = model.start('open', 'site', '--port', '8001');
  await expect(fetch((await deaf.until(({ type }) => type === 'ready')).url)).rejects.toThrow('fetch failed');
  expect((await deaf.until(({ problem }) => problem)).problem).toContain(
    'Nothing in the pod site-0 listens on port 8001',
  );
  expect((await deaf.signal('SIGINT')).code).toBe(130);
});

test('an export describes the model exactly, even once the charm has left this machine', async () => {
  rmSync(home.file('db'), { recursive: true });
  const file = home.file('exported.yaml');
  const { notes } = await home.ok('model', 'export', model.name, '--cluster', 'demo', '-o', file, '--with-charms');
  expect(notes).toEqual([]);
  expect(parse(readFileSync(file, 'utf8'))).toEqual({
    bundle: 'kubernetes',
    applications: {
      db: { charm: expect.stringMatching(/^\.\/charms\/db-\w+\.charm$/), scale: 1, storage: { data: '2G' } },
      site: {
        ...{ charm: 'web', channel: 'latest/stable', revision: 1, scale: 1 },
        ...{ options: { port: 8000 }, resources: { image: 1, notes: 1 } },
      },
    },
    relations: [['db:database', 'site:database']],
  });
  // A deploy refuses an application that differs in anything from the one that is there.
  const before = await records();
  await model.app('deploy', file);
  expect(await records()).toEqual(before);
});

test('a refresh by channel brings its charm and resources, and Open follows the new pod until the removal', async () => {
  const { notes } = await model.app('refresh', 'site', 'web', '--channel', 'edge');
  expect(notes).toContain('It is revision 2 on Charmhub, and follows latest/edge.');
  await expect.poll(page, PATIENTLY).toContain('latest/edge');
  const { stdout } = await model.app('exec', 'site/0', '--', 'sh', '-c', 'cat "$(resource-get notes)"');
  expect(stdout).toBe('notes of latest/edge');

  await model.app('remove', 'site', '--yes');
  expect(await opened.done).toMatchObject({ code: 1, result: { error: { code: 'no-such-application' } } });
});
