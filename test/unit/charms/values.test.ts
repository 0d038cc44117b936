import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { configFrom } from '../../../electron/cli/application/input.ts';
import { readResources } from '../../../electron/engine/models/applications/given-resources.ts';
import { refreshed } from '../../../electron/engine/models/applications/refresh.ts';
import { chooseResources } from '../../../electron/engine/models/applications/resources.ts';
import { SidecarObjects } from '../../../electron/engine/models/applications/objects/sidecar-objects.ts';
import { readCharm } from '../../../electron/engine/models/charms/read-charm.ts';
import { checkActionParams, parseActionParams } from '../../../shared/common/models/action-params.ts';
import { effectiveConfig, parseConfig, parseConfigValue } from '../../../shared/common/models/config.ts';
import type { ApplicationRecord } from '../../../shared/common/models/records.ts';
import { HELLO } from '../../support/models/charms.ts';
import { fileOf, refusalOf } from './fixtures.ts';
import { CURRENT_LABELS } from '../../../shared/node/juju/labels.ts';

const hello = await readCharm(HELLO);

describe('config', () => {
  test('every value reads back from its text', async () => {
    const property = fc.property(
      fc.string({ unit: 'binary' }),
      fc.maxSafeInteger(),
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      (text, int, float) => {
        expect(parseConfigValue('string', text)).toBe(text);
        expect(parseConfigValue('int', String(int))).toBe(int);
        expect(parseConfigValue('float', String(float)) === float).toBe(true);
      },
    );
    await fc.assert(property, { seed: 4 });
  });

  test.each([
    ['int', ['', '1.5', '1e3', '0x10', '1,000', '9007199254740993']],
    ['float', ['', '1,5', 'NaN', 'Infinity', '1e999']],
    ['boolean', ['', '2', 'maybe']],
    ['secret', ['', 'hunter2']],
  ] as const)('%s refuses %j', (type, texts) => {
    expect(texts.filter((text) => parseConfigValue(type, text) !== undefined)).toEqual([]);
  });

  test('errors name the option and the cause', async () => {
    expect(await refusalOf(() => parseConfig(hello.options, { port: 'high' }))).toMatch(
      /"port" takes a whole number.*not "high"/,
    );
    expect(await refusalOf(() => parseConfig(hello.options, { greting: 'x' }))).toMatch(/Did you mean "greeting"/);
    expect(await refusalOf(() => parseConfig(hello.options, { constructor: 'x' }))).toMatch(/no option "constructor"/);
    const options = { login: { type: 'secret', description: '' } } as const;
    expect(await refusalOf(() => parseConfig(options, { login: 'hunter2' }))).not.toContain('hunter2');
  });

  test('an empty value that the user set hides the default', () => {
    expect(effectiveConfig(hello.options, { greeting: '' })).toEqual({ greeting: '', port: 8080, shout: false });
  });

  test('comes from a file, flat or under the name, and arguments win', async () => {
    const web = async () => 'web';
    for (const text of ['greeting: 1.30\nport: 80\n', 'web:\n  greeting: 1.30\n  port: 80\nother: {port: 1}\n'])
      expect(await configFrom(fileOf(text, 'c.yaml'), { port: '81' }, web)).toEqual({ greeting: '1.30', port: '81' });
    expect(await refusalOf(configFrom(fileOf('port: 80\ngreeting: [a]', 'c.yaml'), {}, web))).toMatch(
      /c.yaml:2: "greeting" must be text/,
    );
  });
});

describe('action parameters', () => {
  const action = {
    description: '',
    required: ['to'],
    additionalProperties: false,
    params: {
      to: { type: 'string' },
      times: { type: 'integer', default: 1, maximum: 10 },
      tags: { type: 'array', items: { type: 'string' } },
      zip: { type: 'object', properties: { on: { type: 'boolean' }, level: { type: 'number', default: 0.5 } } },
    },
  };
  const read = (given: Record<string, string>) => checkActionParams(action, parseActionParams(action, given));

  test('take their types and defaults from the schema', () => {
    expect(read({ to: '007', tags: '["a"]', 'zip.on': 'false' })).toEqual({
      to: '007',
      times: 1,
      tags: ['a'],
      zip: { on: false, level: 0.5 },
    });
  });

  test.each<[Record<string, string>, RegExp]>([
    [{}, /needs "to"/],
    [{ to: 'x', time: '2' }, /no parameter "time". Did you mean "times"/],
    [{ to: 'x', times: 'often' }, /"times" is not valid.*integer/],
    [{ to: 'x', times: '11' }, /"times" is not valid.*greater than +10/],
    [{ to: 'x', 'zip.level': 'max' }, /"zip.level" is not valid/],
    [{ to: 'x', '__proto__.x': 'y' }, /no parameter "__proto__"/],
  ])('%j is refused', async (given, message) => {
    expect(await refusalOf(() => read(given))).toMatch(message);
  });
});

describe('resources', () => {
  const choose = (registrypath: string) => chooseResources(hello, { image: { registrypath } }, 'any');

  test("default to the base image in the model's own repository", () => {
    expect(chooseResources(hello, {}, 'registry.test:5000/team').image.registrypath).toMatch(
      /^registry.test:5000\/team\/charm-base:/,
    );
  });

  test('must be images, and a password in one is not repeated', async () => {
    for (const image of ['nginx', 'registry.test:5000/a/b:1.2', `a/b@sha256:${'0'.repeat(64)}`])
      expect(choose(image).image.registrypath).toBe(image);
    for (const image of ['', 'two words', 'https://registry.test/a', 'me:hunter2@registry.test/a'])
      expect(await refusalOf(() => choose(image))).toMatch(/^(?!.*hunter2).*not the name of an image/);
    const bare = { ...hello, resources: { image: { type: 'oci-image', description: '' } } } as const;
    expect(await refusalOf(() => chooseResources(bare, {}, 'any'))).toMatch(/needs an image for its resource "image"/);
  });

  test('take credentials from a file', async () => {
    const file = fileOf('registrypath: a/b\nusername: me\npassword: 0123\n', 'image.yaml');
    expect((await readResources(hello, { image: file })).images).toEqual({
      image: { registrypath: 'a/b', username: 'me', password: '0123' },
    });
  });

  test.each(['!!str', '!!python/unicode'])('the tag %s is no fault', async (tag) => {
    const file = fileOf(`registrypath: a/b\nusername: me\npassword: ${tag} hunter2\n`, 'image.yaml');
    expect((await readResources(hello, { image: file })).images.image.password).toBe('hunter2');
  });

  test.each([
    '*hunter2',
    '|hunter2',
    '>hunter2',
    '!hunter2',
    '!hunter2!',
    '!!hunter2',
    '!!hunter2 x',
    '"\\Uhunter2x"',
    '[a] hunter2',
    ']hunter2',
  ])('the password %s, which YAML misreads, is refused and not repeated', async (password) => {
    const file = fileOf(`registrypath: a/b\nusername: me\npassword: ${password}\n`, 'image.yaml');
    const message = await refusalOf(readResources(hello, { image: file }));
    expect(message).toContain('image.yaml');
    expect(message).not.toContain('hunter2');
  });
});

test("a sidecar's images each keep their own login, also in one registry", () => {
  const login = (registrypath: string, username: string) => ({ registrypath, username, password: 'p' });
  const resources = {
    one: login(`registry.test:5000/one@sha256:${'0'.repeat(64)}`, 'a'),
    two: login('registry.test:5000/two:1.2', 'b'),
    hub: login('team/three', 'c'),
    open: { registrypath: 'registry.test/open' },
  };
  const [secret] = new SidecarObjects(
    { images: {}, labels: CURRENT_LABELS } as any,
    { name: 'web', resources } as any,
  ).pullSecrets() as any[];
  const { auths } = JSON.parse(atob(secret.data['.dockerconfigjson']));
  expect(Object.entries<any>(auths).map(([key, { username }]) => [key, username])).toEqual([
    ['registry.test:5000/one', 'a'],
    ['registry.test:5000/two', 'b'],
    ['https://index.docker.io/v1/', 'c'],
  ]);
});

describe('a refresh', () => {
  const record = {
    name: 'web',
    charm: { sha256: 'old', modifiedVersion: 3, info: hello },
    config: { greeting: 'Hi', shout: true },
    resources: chooseResources(hello, {}, 'repo'),
    files: {},
    trust: false,
  } as unknown as ApplicationRecord;
  const to = (change: object, from = record) =>
    refreshed(from, { sha256: 'new', info: { ...hello, ...change } }, {}, 'repo');

  test("keeps the user's choices, and follows the new charm's defaults", () => {
    const next = {
      options: { greeting: hello.options.greeting },
      resources: { image: { type: 'oci-image', upstreamSource: 'web:2' } },
    };
    expect(to(next)).toMatchObject({ charm: { modifiedVersion: 4 }, resources: { image: { registrypath: 'web:2' } } });
    expect(to(next).config).toEqual({ greeting: 'Hi' });
    const mine = { image: { registrypath: 'mine:1' } };
    expect(to(next, { ...record, resources: mine }).resources).toEqual(mine);
  });

  test('to the same charm changes nothing', () => {
    expect(refreshed(record, record.charm, {}, 'repo').charm).toEqual(record.charm);
  });

  test('keeps files and the base image, and counts as new when either changes', () => {
    const info = { ...hello, resources: { ...hello.resources, seed: { type: 'file', description: '' } } } as const;
    const seed = { sha256: 'a', size: 1, path: '/seed' };
    const from = { ...record, charm: { ...record.charm, info }, files: { seed }, baseImage: 'mine:1' };
    const versionWith = (request: object) => refreshed(from, from.charm, request, 'repo').charm?.modifiedVersion;
    expect(refreshed(from, from.charm, {}, 'repo')).toMatchObject({ files: { seed }, baseImage: 'mine:1' });
    expect(versionWith({ files: { seed: { ...seed, path: '/moved' } } })).toBe(3);
    expect(versionWith({ files: { seed: { ...seed, sha256: 'b' } } })).toBe(4);
    expect(versionWith({ baseImage: '' })).toBe(4);
    expect(to({}, from).files).toEqual({});
  });

  test('is refused when the application could not follow', async () => {
    expect(await refusalOf(() => to({ layout: 'sidecar' }))).toMatch(/is a sidecar charm/);
    expect(await refusalOf(() => to({ name: 'other' }))).toMatch(/not a version of "hello"/);
    expect(await refusalOf(() => to({ storage: { data: {} } }))).toMatch(/changes the storage/);
    expect(await refusalOf(() => to({ deployment: { ...hello.deployment, type: 'daemon' } }))).toMatch(
      /stateless to daemon/,
    );
    expect(await refusalOf(() => to({ options: { greeting: hello.options.port } }))).toMatch(
      /"greeting" takes a whole number/,
    );
  });
});
