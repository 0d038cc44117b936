import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { describeStoreCharm, readStoreCharm, searchCharms } from '../../../electron/engine/models/charmhub/index.ts';
import { type CharmRequest, locateCharm } from '../../../electron/engine/models/charmhub/locate-charm.ts';
import { onwardUrl } from '../../../shared/node/http/http.ts';
import { readCharm } from '../../../electron/engine/models/charms/read-charm.ts';
import { createCa, issue } from '../../../electron/engine/system/certificates.ts';
import { channelName, parseChannel } from '../../../shared/common/models/charmhub.ts';
import { LoopbackStore } from '../../support/models/charmhub.ts';
import { startHttpProxy } from '../../support/relays.ts';
import { fileOf, folderOf, refusalOf, scratch } from '../charms/fixtures.ts';

const { signal } = new AbortController();
const RESOURCES =
  'containers: {main: {resource: image}}\nresources: {image: {type: oci-image}, seed: {type: file, filename: s}}';
const charm = (name: string, summary: string) =>
  folderOf({ 'metadata.yaml': `name: ${name}\nsummary: ${summary}\n${RESOURCES}\n`, dispatch: '#!/bin/sh\n' });
const resources = (n: number) => ({
  image: { ImageName: `registry.example.test/shop:${n}`, Username: 'reader', Password: `hunter${n}` },
  seed: `seed ${n}`,
});
const locate = (request: Partial<CharmRequest>, previous?: any) =>
  locateCharm({ charm: 'shop', ...request }, signal, previous);

let store: LoopbackStore;
let cache: string;
beforeAll(async () => {
  store = await LoopbackStore.start();
  const releases = [
    { channel: '2/stable' },
    { channel: '2/stable', base: '22.04' },
    { channel: '2/stable', base: '30.04' },
    { channel: '2/stable', architecture: 's390x' },
    { channel: '2/edge' },
    { channel: '2/edge' },
    { channel: '10/beta' },
    { channel: '2/edge/fix' },
    { channel: '10/edge' },
  ];
  for (const [index, release] of releases.entries())
    await store.publish({ folder: charm('shop', `Sells ${index + 1}`), resources: resources(index + 1), ...release });
  await store.publish({ folder: charm('till', 'Sells on machines'), deployableOn: ['machine'] });
});
afterAll(() => store[Symbol.asyncDispose]());
beforeEach(() => {
  vi.stubEnv('SLIPWAY_CHARMHUB_URL', `${store.url}/`);
  vi.stubEnv('SLIPWAY_CACHE', scratch());
  cache = join(process.env.SLIPWAY_CACHE!, 'charmhub');
  store.intercept = undefined;
  store.requests.length = 0;
});

test('a search lists charms for machines last, and details list what this CPU can have', async () => {
  expect(await searchCharms(' sells ', signal)).toMatchObject([
    { name: 'shop', publisher: 'Slipway Tests', summary: 'Sells 9', forMachines: false },
    { name: 'till', forMachines: true },
  ]);
  const { defaultChannel, releases } = await describeStoreCharm('ch:shop', signal);
  expect(defaultChannel).toBe('2/stable');
  expect(releases.map(({ channel, base, revision }) => `${channel} ${base} ${revision}`)).toEqual([
    '2/stable ubuntu@24.04 1',
    '2/stable ubuntu@22.04 2',
    '2/stable ubuntu@30.04 3',
    '2/edge ubuntu@24.04 6',
    '10/beta ubuntu@24.04 7',
    '10/edge ubuntu@24.04 9',
  ]);
});

test.each([
  [{}, '2/stable', 1],
  [{ channel: 'edge' }, '2/edge', 6],
  [{ channel: 'beta' }, '2/beta', 1],
  [{ channel: '10/beta' }, '10/beta', 7],
  [{ channel: '2/edge/fix' }, '2/edge/fix', 8],
  [{ revision: 2 }, '2/stable', 2],
])('%j is the revision and the resources of its channel', async (request, channel, revision) => {
  const located = await locate(request);
  expect(located.origin).toEqual({
    charmhub: 'shop',
    channel,
    revision,
    resources: { image: revision, seed: revision },
  });
  expect((await readCharm(located.path)).summary).toBe(`Sells ${revision}`);
  expect(readFileSync(located.resources.seed as string, 'utf8')).toBe(`seed ${revision}`);
  expect(located.resources.image).toEqual({
    registrypath: `registry.example.test/shop:${revision}`,
    username: 'reader',
    password: `hunter${revision}`,
  });
  for (const name of readdirSync(cache)) expect(readFileSync(join(cache, name), 'utf8')).not.toContain('hunter');
});

test("an old revision takes pinned resources, and the user's own are not downloaded", async () => {
  const located = await locate({ channel: 'edge', revision: 5, resources: { image: '2', seed: 'mine.txt' } });
  expect(located.origin).toEqual({ charmhub: 'shop', channel: '2/edge', revision: 5, resources: { image: 2 } });
  expect(located.resources).toMatchObject({ image: { password: 'hunter2' }, seed: 'mine.txt' });
  expect(await readStoreCharm({ charm: 'shop' }, signal)).toMatchObject({ revision: 1, supplied: ['image', 'seed'] });
});

test("a refresh stays on its channel or track, and replaces only the store's own resources", async () => {
  const previous = {
    charm: { info: await readCharm(charm('shop', 'old')) },
    origin: { charmhub: 'shop', channel: '10/beta', revision: 0, resources: { seed: 0 } },
    resources: { image: { registrypath: 'mine' } },
    files: { seed: {} },
  };
  const same = await locate({}, previous);
  expect(same.origin).toEqual({ charmhub: 'shop', channel: '10/beta', revision: 7, resources: { seed: 7 } });
  expect(Object.keys(same.resources)).toEqual(['seed']);
  expect((await locate({ channel: 'edge' }, previous)).origin).toMatchObject({ channel: '10/edge', revision: 9 });
  expect((await locate({ channel: '2' }, previous)).origin).toMatchObject({ channel: '2/stable', revision: 1 });
});

test('a folder of that name wins, unless a prefix or a channel says Charmhub', async () => {
  const directory = folderOf({ 'shop/metadata.yaml': '' });
  expect((await locate({ directory })).origin).toEqual({ path: join(directory, 'shop') });
  expect((await locate({ charm: './gone', directory })).path).toBe(join(directory, 'gone'));
  expect(store.requests).toEqual([]);
  expect((await locate({ charm: 'ch:shop', directory })).origin).toHaveProperty('charmhub');
  expect((await locate({ channel: 'stable', directory })).origin).toHaveProperty('charmhub');
});

test.each([
  [{ charm: 'shopp' }, 'Charmhub has no charm "shopp"'],
  [{ charm: './shop', channel: 'edge' }, 'is not a name on Charmhub'],
  [{ channel: '2/stabel' }, 'is not a channel'],
  [{ channel: '10/stable' }, /no release for \w+ in 10\/stable/],
  [{ channel: 'edge/none' }, 'cannot supply "shop" from 2/edge/none: No revision was found'],
  [{ revision: 99 }, 'cannot supply revision 99'],
  [{ resources: { image: '99' } }, 'no revision 99 of "image"'],
])('%j is refused', async (request, message) => {
  expect(await refusalOf(locate(request))).toMatch(message);
});

test('a download with another hash is not kept, and a damaged or unused copy goes', async () => {
  const downloads = () => store.requests.filter((path) => path.startsWith('/cdn/')).length;
  store.intercept = (path, response) => path.startsWith('/cdn/') && response.end('something else');
  await expect(locate({})).rejects.toMatchObject({ code: 'checksum-mismatch' });
  expect(readdirSync(cache)).toEqual([]);

  store.intercept = undefined;
  const { path } = await locate({ charm: 'till' });
  const before = downloads();
  await locate({ charm: 'till' });
  expect(downloads()).toBe(before);
  writeFileSync(path, 'damaged');
  writeFileSync(join(cache, 'old'), '');
  utimesSync(join(cache, 'old'), 0, 0);
  expect((await readCharm((await locate({ charm: 'till' })).path)).name).toBe('till');
  expect(existsSync(join(cache, 'old'))).toBe(false);
});

test.each(['seed 1', JSON.stringify(resources(1).image)])('the resource %s is checked too', async (content) => {
  const isIt = (path: string) => store.blobs.get(path.replace('/cdn/', ''))?.toString() === content;
  store.intercept = (path, response) => isIt(path) && response.end(content.replace('1', '2'));
  await expect(locate({})).rejects.toMatchObject({ code: 'checksum-mismatch' });
});

const offering = (download: object) => (response: any) =>
  response.end(
    JSON.stringify({ results: [{ charm: { revision: 1, download: { url: '/cdn/x', size: 1, ...download } } }] }),
  );

test.each<[string, (response: any) => unknown, string]>([
  ['/v2/', (response) => response.end('<html>Sign in to the hotel</html>'), 'not a JSON object'],
  ['/v2/', (response) => response.writeHead(404).end('nginx'), 'answered 404'],
  ['/v2/', (response) => response.writeHead(503).end('{"error-list":[{"message":"Down."}]}'), 'answered 503: Down.'],
  ['/v2/', (response) => response.end('{"name":"shop"}'), 'no usable "type"'],
  ['/v2/', (response) => response.end('{"name":"shop","type":"bundle"}'), 'is a bundle, not a charm'],
  ['/v2/', (response) => response.end(Buffer.alloc(17 * 1024 ** 2, ' ')), 'is over 16 MiB'],
  ['/v2/', (response) => response.destroy(), 'it closed the connection'],
  ['/v2/charms/refresh', offering({}), 'gives no SHA-256'],
  ['/v2/charms/refresh', offering({ 'hash-sha-256': '../x' }), 'gives no SHA-256'],
  ['/v2/charms/refresh', offering({ 'hash-sha256': 'a'.repeat(64), size: 2 ** 30 }), 'over 512 MiB, the limit'],
  ['/cdn/', (response) => response.writeHead(302, { location: '/cdn/again' }).end(), 'redirects more than 5 times'],
  ['/cdn/', (response) => response.writeHead(200).write('half', () => response.destroy()) || true, 'Cannot reach'],
])('a fault at %s is named: %#', async (prefix, answer, message) => {
  store.intercept = (path, response) => path.startsWith(prefix) && answer(response);
  await expect(locate({})).rejects.toThrow(message);
});

test('an interrupt ends a download that hangs, and leaves nothing', async () => {
  const interrupt = new AbortController();
  store.intercept = (path, response) =>
    path.startsWith('/cdn/') && (response.write('start', () => interrupt.abort(new Error('stop'))) || true);
  await expect(locateCharm({ charm: 'shop' }, interrupt.signal)).rejects.toThrow('stop');
  expect(readdirSync(cache)).toEqual([]);
});

test('the store is an HTTP address, and never leads away from TLS', async () => {
  const secure = new URL('https://127.0.0.1/');
  expect(() => onwardUrl('http://127.0.0.1/x', secure)).toThrow('not an https:// address');
  expect(() => onwardUrl('file:///x', new URL(store.url))).toThrow('not an https:// address');
  vi.stubEnv('SLIPWAY_CHARMHUB_URL', 'localhost:1');
  expect(await refusalOf(searchCharms('', signal))).toContain('SLIPWAY_CHARMHUB_URL');
  vi.stubEnv('SLIPWAY_CHARMHUB_URL', 'off');
  expect(await refusalOf(locate({}))).toContain('Charmhub is switched off');
});

test("over TLS and through the user's proxy, only a trusted store is believed", async () => {
  const authority = await createCa('tests');
  const keys = await issue(authority, { name: 'store', hosts: ['store.test'] });
  await using server = createServer(keys, (_, response) => response.end('{"results":[{"name":"a","type":"charm"}]}'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  using proxy = await startHttpProxy(`https://127.0.0.1:${(server.address() as AddressInfo).port}`);
  vi.stubEnv('SLIPWAY_CHARMHUB_URL', 'https://store.test');
  vi.stubEnv('HTTPS_PROXY', `http://ann:p%40ss@${proxy.address}`);
  for (const name of ['NO_PROXY', 'no_proxy']) vi.stubEnv(name, '');
  await expect(searchCharms('a', signal)).rejects.toThrow('The certificate of store.test is not trusted');
  vi.stubEnv('SSL_CERT_FILE', fileOf(authority.cert, 'ca.pem'));
  expect(await searchCharms('a', signal)).toMatchObject([{ name: 'a' }]);
});

test('whatever is read as a channel is read the same from its name', async () => {
  const part = fc.oneof(fc.constantFrom('stable', 'edge', '14', '1.2', 'latest', ''), fc.string());
  const property = fc.property(fc.array(part, { maxLength: 4 }), (parts) => {
    const channel = parseChannel(parts.join('/'));
    if (channel) expect(parseChannel(channelName(channel))).toEqual(channel);
  });
  await fc.assert(property, { seed: 6, numRuns: 500 });
});
