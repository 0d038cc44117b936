import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withIncludes } from '../../../electron/engine/models/bundles/includes.ts';
import { isBundle } from '../../../electron/engine/models/bundles/is-bundle.ts';
import { choosePairings } from '../../../electron/engine/models/bundles/prepare.ts';
import { parseBundle, readBundle } from '../../../electron/engine/models/bundles/read-bundle.ts';
import { writeBundle } from '../../../electron/engine/models/bundles/write-bundle.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { parseConfig } from '../../../shared/common/models/config.ts';
import { relationText } from '../../../shared/common/models/relations.ts';
import { fileOf, folderOf, refusalOf, SMALLEST } from '../charms/fixtures.ts';

const WHOLE = `bundle: kubernetes
name: shop
default-base: ubuntu@24.04
variables: {version: &version 1.30}
applications:
  web: &web
    charm: ./web
    num_units: 3
    constraints: mem=1G
    options: {version: *version, zip: 0123, country: no, unset: ~, empty: ""}
    resources: {image: 7}
    storage: {data: "fast,10G"}
    trust: yes
  db: {charm: ch:db, channel: 1.10, revision: 4, update-status-interval: 90s, retry-hooks: false}
  copy: {<<: *web, trust: false}
relations:
- [web, "db:database"]
`;
const parse = (text: string) => parseBundle('b.yaml', text);
const endpoint = (role: string, limit?: number) => ({ role, interface: 'sql', scope: 'global', limit });
const record = (name: string, { info, ...more }: any = {}): any => ({
  name,
  life: 'alive',
  charm: { info: { name, options: {}, resources: {}, relations: {}, ...info } },
  origin: { path: `/srv/${name}` },
  ...{ config: {}, resources: {}, files: {}, storage: {}, scale: 1, trust: false },
  ...{ updateStatusIntervalMs: 300_000, retryHooks: true },
  ...more,
});

test("Juju's form is read, with every value as it was written", () => {
  const { applications, relations, notes } = parse(WHOLE);
  const config = { version: '1.30', zip: '0123', country: 'no', empty: '' };
  expect(applications).toMatchObject([
    { name: 'web', units: 3, resources: { image: '7' }, storage: { data: { storageClass: 'fast' } }, trust: true },
    { name: 'db', units: 1, channel: '1.10', revision: 4, updateStatusIntervalMs: 90_000, retryHooks: false },
    { name: 'copy', charm: './web', trust: false },
  ]);
  expect(applications[0].config).toEqual(config);
  expect(relations).toEqual([[{ application: 'web' }, { application: 'db', endpoint: 'database' }]]);
  expect(notes).toEqual([
    'These have no effect in Slipway: "default-base", "constraints" of web, "constraints" of copy.',
  ]);
});

test('a file from Windows reads like a clean one', async () => {
  const windows = Buffer.from(`\uFEFF# Shop\n${WHOLE}`.replaceAll('\n', '\r\n'), 'utf16le');
  expect((await readBundle(fileOf(windows, 'b.yaml'))).applications).toEqual(parse(WHOLE).applications);
});

const WEB = 'applications:\n  web:\n    charm: ./web\n';
test.each([
  ['', 'has no "applications", so it is not a bundle'],
  ['applications: {}', 'b.yaml:1: "applications" is empty'],
  ['applications: [web]', '"applications" must be a set'],
  ['applications: {web: ./web}', '"applications.web" must be a set'],
  ['applications: {web: {scale: 1}}', '"applications.web.charm" is missing'],
  ['applications: {Web: {charm: web}}', '"Web" is not a valid application name'],
  [`${WEB}    scael: 2`, 'b.yaml:4: "applications.web.scael" is not a key that Slipway knows. Did you mean'],
  [`${WEB}    scale: -1`, 'must be a whole number'],
  [`${WEB}    scale: 1\n    num_units: 2`, 'b.yaml:5: "applications.web.num_units" contradicts "scale"'],
  [`${WEB}    options: {list: [1]}`, '"applications.web.options.list" must be text'],
  [`${WEB}    storage: {data: 1G!}`, 'b.yaml:4: "applications.web.storage.data" cannot be used'],
  [`${WEB}    update-status-interval: often`, 'must be a duration'],
  [`${WEB}  web: {charm: ./other}`, 'b.yaml:4: This is not valid YAML'],
  [`${WEB}relations: [[web]]`, '"relations.0" must name two endpoints'],
  [`${WEB}relations:\n- [web, db]\n- [web, "db:"]`, 'b.yaml:6: "relations.1" cannot be used: "db:" names no endpoint'],
  [`${WEB}machines: {0: {}}`, 'is for machines'],
  [`${WEB}saas: {db: {url: other.db}}`, 'needs relations between models'],
  [`${WEB}---\n${WEB}`, 'b.yaml:5: A second YAML document is an overlay'],
  [`applications:\n${Array.from({ length: 101 }, (_, n) => `  a${n}: {charm: a}\n`).join('')}`, 'over 100, the limit'],
])('bundle %# is refused with its place', async (text, message) => {
  expect(await refusalOf(() => parse(text))).toContain(message);
});

test('a damaged bundle is read or refused, and never crashes', async () => {
  const scrap = fc.oneof(fc.string(), fc.constantFrom('~', '[]', '{}', '\n', '__proto__', ': ', '*web', '- '));
  const property = fc.property(fc.nat(WHOLE.length), fc.nat(30), scrap, (at, cut, text) => {
    try {
      parse(WHOLE.slice(0, at) + text + WHOLE.slice(at + cut));
      return true;
    } catch (error) {
      return error instanceof InputError;
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 300 });
});

test("a folder is a bundle only if it is no charm's, and an option may come from a file", async () => {
  const folder = folderOf({ 'bundle.yaml': WEB, 'key.pem': 'one\r\ntwo' });
  expect(await isBundle(folder)).toBe(true);
  expect(await isBundle(folderOf({ ...SMALLEST, 'bundle.yaml': WEB }))).toBe(false);
  const config = { text: 'include-file://key.pem', bytes: 'include-base64://key.pem', plain: 'key.pem' };
  expect(await withIncludes(config, folder)).toEqual({ text: 'one\ntwo', bytes: btoa('one\r\ntwo'), plain: 'key.pem' });
  expect(await refusalOf(withIncludes({ a: 'include-file://gone' }, folder))).toContain(join(folder, 'gone'));
});

test('relations are matched against the charms, each once and within its limit', async () => {
  const records = [
    record('web', { info: { relations: { db: endpoint('requires', 1) } } }),
    record('db', { info: { relations: { main: endpoint('provides'), spare: endpoint('provides') } } }),
  ];
  const choose = (relations: string, existing: any[] = []) =>
    choosePairings({ name: 'shop' } as any, parse(`${WEB}relations: ${relations}`), records, existing);
  const made = choose('[[web, db:main], [db:main, web:db]]');
  expect(made.map(relationText)).toEqual(['db:main web:db']);
  expect(choose('[[web, db:main]]', made)).toEqual(made);
  expect(await refusalOf(() => choose('[[web, db]]'))).toMatch(/^b.yaml:4: .* can be related in 2 ways/);
  expect(await refusalOf(() => choose('[[web, db:main], [web, db:spare]]'))).toContain('at most 1 relation');
  expect(await refusalOf(() => choose('[[web, db:spare]]', made))).toContain('at most 1 relation');
  expect(await refusalOf(() => choose('[[web, bd]]'))).toContain('has no application "bd"');
});

test('an export holds what the user chose, and no password', () => {
  const resources = { image: { upstreamSource: 'web:1' }, proxy: { upstreamSource: 'proxy:1' } };
  const web = record('web', {
    info: { resources },
    config: { 'admin-password': 'hunter2', keyboard: 'us', motd: 'include-file://x' },
    resources: {
      image: { registrypath: 'web:1' },
      proxy: { registrypath: 'mine', username: 'a', password: 'hunter2' },
    },
    files: { seed: { path: '/srv/out/seed' } },
    ...{ storage: { data: { size: '10Gi', count: 2 } }, scale: 0, trust: true, baseImage: 'python:3.12' },
    ...{ updateStatusIntervalMs: 1500, retryHooks: false },
  });
  const db = record('db', {
    origin: { charmhub: 'db', channel: '1.10/edge', revision: 4, resources: { image: 9 } },
    resources: { image: { registrypath: 'store/db', username: 'a', password: 'hunter2' } },
  });
  const ends = (...names: string[]) => names.map((application) => ({ application, endpoint: 'db' }));
  const relations: any[] = [
    { life: 'alive', ends: ends('db', 'web') },
    { life: 'alive', ends: ends('db') },
    { life: 'alive', ends: ends('db', 'leaving') },
    { life: 'dying', ends: ends('web', 'db') },
  ];
  const writing = { directory: '/srv/out', repository: 'localhost/slipway' };
  const { yaml, notes } = writeBundle([web, db, record('old', { origin: undefined })], relations, writing);
  expect(yaml).not.toContain('hunter2');
  expect(notes.join('\n')).toMatch(/"admin-password".*\n.*"motd".*\n.*login for the image "proxy".*\n.*charm of old/);
  const read = parse(yaml);
  expect(read.relations).toEqual([ends('db', 'web')]);
  expect(read.applications[0]).toEqual({
    ...{ name: 'web', charm: '../web', units: 0, config: { keyboard: 'us' }, trust: true, baseImage: 'python:3.12' },
    ...{ resources: { proxy: 'mine', seed: './seed' }, storage: web.storage },
    ...{ updateStatusIntervalMs: 1500, retryHooks: false },
  });
  expect(read.applications[1]).toMatchObject({
    charm: 'db',
    channel: '1.10/edge',
    revision: 4,
    resources: { image: '9' },
  });
  expect(writeBundle([web], [], { ...writing, withSecrets: true }).yaml).toContain('admin-password: hunter2');
});

test('any value of an option comes back from an export as it was', async () => {
  const options: any = { s: { type: 'string' }, i: { type: 'int' }, f: { type: 'float' }, b: { type: 'boolean' } };
  const tricky = fc.constantFrom(
    'no',
    '~',
    'null',
    '0x1F',
    '1_000',
    '2026-01-02',
    ' a\n',
    '\n',
    '\r\n',
    '\0',
    '\u00A0',
    '<<',
  );
  const config = fc.record({
    s: fc.oneof(
      fc.array(tricky, { maxLength: 3 }).map((parts) => parts.join('')),
      fc.string({ unit: 'binary' }),
    ),
    i: fc.maxSafeInteger(),
    f: fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
    b: fc.boolean(),
  });
  const property = fc.asyncProperty(config, async (values) => {
    const { yaml } = writeBundle([record('web', { config: values, info: { options } })], [], {
      repository: '',
      withSecrets: true,
    });
    const { applications } = await readBundle(fileOf(yaml, 'b.yaml'));
    expect(parseConfig(options, applications[0].config!)).toEqual(values);
  });
  await fc.assert(property, { seed: 6, numRuns: 200 });
});

test('keys that start with "_" are passed over, but an option of that name is kept', () => {
  const text =
    '_by: a tool\napplications:\n  _shared: &s {scale: 2}\n  web: {<<: *s, charm: c, _from: x, options: {_a: b}}';
  const { applications, notes } = parseBundle('b.yaml', text);
  expect(applications).toMatchObject([{ name: 'web', units: 2, config: { _a: 'b' } }]);
  expect(notes).toEqual([]);
});
