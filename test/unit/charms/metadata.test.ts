import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CharmYaml } from '../../../electron/engine/models/charms/charm-yaml.ts';
import { listExampleBundles, listExampleCharms } from '../../../electron/engine/models/charms/examples.ts';
import { describeCharm } from '../../../electron/engine/models/charms/metadata.ts';
import { readCharm } from '../../../electron/engine/models/charms/read-charm.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { baseImage, LOCAL_REPOSITORY } from '../../../shared/common/models/agent-image.ts';
import { CharmInfo } from '../../../shared/common/models/charm.ts';
import { folderOf, METADATA, refusalOf, scratch, SMALLEST } from './fixtures.ts';

const read = (files: Record<string, string | Buffer>) => readCharm(folderOf({ ...SMALLEST, ...files }));

test("the examples read, and run on Slipway's base image", async () => {
  const examples = await listExampleCharms();
  expect(examples.map(({ info }) => [info.name, info.layout, info.deployment.type])).toEqual([
    ['db', 'sidecar', 'stateful'],
    ['hello', 'podspec', 'stateless'],
    ['keeper', 'podspec', 'stateful'],
    ['web', 'sidecar', 'stateless'],
  ]);
  expect(await listExampleBundles()).toMatchObject([
    { name: 'web-and-db', description: expect.stringContaining('database') },
  ]);
  for (const { info } of examples) expect(info.resources.image.upstreamSource).toBe(baseImage(LOCAL_REPOSITORY));
});

test('defaults take the type of their option, and text stays as it was written', async () => {
  const { options, actions } = await read({
    'config.yaml': `options:
  version: &text {type: string, default: 1.30}
  code: {<<: *text, default: 0123}
  country: {default: no}
  debug: {type: boolean, default: yes}
  mask: {type: int, default: 0x1f}
  port: {type: int, default: "80"}
  ratio: {type: float, default: 1}
  empty: {type: string, default: ""}
  unset: {type: int, default: }
`,
    'actions.yaml':
      'bare:\ngo:\n  additionalProperties: no\n  params:\n    to: {type: string, default: 1.10}\n    n: {type: integer, default: 2}\n',
  });
  expect(Object.values(options).map((option) => option.default)).toEqual([
    '1.30',
    '0123',
    'no',
    true,
    31,
    80,
    1,
    '',
    undefined,
  ]);
  expect(actions.bare).toEqual({ description: '', params: {}, required: [], additionalProperties: true });
  expect(actions.go).toMatchObject({
    additionalProperties: false,
    params: { to: { default: '1.10' }, n: { default: 2 } },
  });
});

test('storage makes a charm stateful unless it says otherwise', async () => {
  const storage = `${METADATA}storage: {data: {type: filesystem, minimum-size: 2G}}\n`;
  expect((await read({ 'metadata.yaml': storage })).deployment).toEqual({
    type: 'stateful',
    service: 'cluster',
    mode: 'workload',
  });
  expect((await read({ 'metadata.yaml': `${storage}deployment: {type: daemon}` })).deployment.type).toBe('daemon');
});

test('a sidecar charm has containers, endpoints, file resources and storage that may be multiple', async () => {
  const info = await read({
    'metadata.yaml': `name: web
charm-user: non-root
containers:
  app: {resource: image, uid: 584792, mounts: [{storage: logs, location: /logs}, {storage: data}]}
resources:
  image: {type: oci-image}
  key: {filename: tls.key}
storage:
  data: {type: filesystem}
  logs: {type: filesystem, multiple: {range: 0-}}
  pair: {type: filesystem, multiple: {range: 2}}
provides: {site: http}
requires: {db_admin: {interface: sql, limit: 1, optional: yes}}
peers: {ring: {interface: gossip, limit: 0}}
extra-bindings: {public: }
`,
  });
  expect(JSON.parse(JSON.stringify(info))).toMatchObject({
    layout: 'sidecar',
    charmUser: 'non-root',
    containers: { app: { uid: 584_792, mounts: [{ storage: 'logs', location: '/logs' }, { storage: 'data' }] } },
    resources: { key: { type: 'file', filename: 'tls.key' } },
    endpoints: ['site', 'db_admin', 'ring', 'public'],
  });
  expect(Object.values(info.storage).map(({ multiple }) => multiple)).toEqual([
    undefined,
    { min: 0 },
    { min: 2, max: 2 },
  ]);
  expect(info.relations).toEqual({
    site: { role: 'provides', interface: 'http', optional: false, scope: 'global' },
    db_admin: { role: 'requires', interface: 'sql', limit: 1, optional: true, scope: 'global' },
    ring: { role: 'peer', interface: 'gossip', optional: false, scope: 'global' },
  });
  expect(await read({ 'metadata.yaml': 'name: web' })).toMatchObject({ layout: 'sidecar', containers: {} });
});

test('a byte order mark, CRLF and UTF-16 read like a clean file', async () => {
  const text = `# ours\n${METADATA}description: |\n  Café\n  open\n`;
  const windows = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const clean = await read({ 'metadata.yaml': text });
  expect(clean.description).toBe('Café\nopen');
  for (const saved of [windows, Buffer.from(windows, 'utf16le'), Buffer.from(windows, 'utf16le').swap16()])
    expect(await read({ 'metadata.yaml': saved })).toEqual(clean);
});

const IMAGE = 'name: web\nresources: {image: {type: oci-image}}\n';
const bomb = Array.from(
  { length: 12 },
  (_, level) => `k${level + 1}: &k${level + 1} [${`*k${level},`.repeat(9)}]`,
).join('\n');

test.each(
  [
    ['metadata.yaml', '', /^metadata.yaml: "name" is missing/],
    ['metadata.yaml', '- web', /The file must be a set of "key: value" lines/],
    ['metadata.yaml', 'series: [kubernetes]\nname: My Web', /^metadata.yaml:2: "name" must be lower-case/],
    ['metadata.yaml', 'name: web\nseries: kubernetes', /:2: "series" must be a list/],
    ['metadata.yaml', `${METADATA}name: again`, /:3: This is not valid YAML/],
    ['metadata.yaml', `${METADATA}---\n${METADATA}`, /several YAML documents/],
    [
      'metadata.yaml',
      `${METADATA}deployment:\n  type: big`,
      /:4: "deployment.type" must be one of stateless, stateful, daemon, not "big"/,
    ],
    ['metadata.yaml', `${METADATA}storage: {data: {type: block}}`, /must be filesystem/],
    ['metadata.yaml', `${METADATA}x: ${'['.repeat(40)}${']'.repeat(40)}`, /more than 32 deep/],
    ['metadata.yaml', `${METADATA}x: ${'['.repeat(5000)}`, /^metadata.yaml/],
    ['metadata.yaml', `${METADATA}x: &x [*x, *x]`, /^metadata.yaml/],
    ['metadata.yaml', `${METADATA}k0: &k0 x\n${bomb}`, /alias/],
    ['metadata.yaml', `${METADATA}#${'x'.repeat(600_000)}`, /over 512 KiB/],
    ['metadata.yaml', 'name: web\ncontainers: {web: {}}', /:2: "containers.web.resource" is missing/],
    [
      'metadata.yaml',
      'name: web\ncontainers: {web: {resource: x}}',
      /must name one of the resources of type oci-image/,
    ],
    ['metadata.yaml', `${IMAGE}containers: {charm: {resource: image}}`, /taken by the unit's own container/],
    [
      'metadata.yaml',
      `${IMAGE}containers: {web: {resource: image, mounts: [{storage: x}]}}`,
      /"containers.web.mounts.0.storage" must name something under "storage"/,
    ],
    ['metadata.yaml', 'name: web\nstorage: {a: {type: filesystem, multiple: {range: 3-2}}}', /not before it starts/],
    ['metadata.yaml', 'name: web\nresources: {key: {filename: ../key}}', /with no folder/],
    ['metadata.yaml', 'name: web\nprovides: {db: sql}\npeers: {db: sql}', /:3: "peers.db" is the name of another/],
    ['metadata.yaml', 'name: web\nrequires: {db: {limit: 1}}', /"requires.db.interface" is missing/],
    ['metadata.yaml', 'name: web\nassumes:\n- k8s-api\n- juju > 3', /:4: "assumes.1" must be a feature/],
    ['metadata.yaml', 'name: web\nstorage: {charm-data: {type: filesystem}}', /taken by a volume/],
    ['metadata.yaml', 'name: web\nsubordinate: true', /a charm for machines: it is a subordinate/],
    ['manifest.yaml', '', /^manifest.yaml: The file is empty/],
    ['manifest.yaml', 'bases: [{name: ubuntu}]', /^manifest.yaml:1: "bases.0.channel" is missing/],
    ['metadata.yaml', 'name: web\nseries: [jammy]', /a charm for machines/],
    ['config.yaml', 'port: {type: int}', /may hold only "options", not "port"/],
    [
      'config.yaml',
      'options:\n  port: {type: integer}',
      /^config.yaml:2: "options.port.type" must be one of string, int/,
    ],
    [
      'config.yaml',
      'options:\n  port:\n    type: int\n    default: high',
      /:4: "options.port.default" takes a whole number/,
    ],
    ['config.yaml', '```yaml\noptions: {}\n```', /:1: .*Markdown fence/],
    ['config.yaml', 'options:\n  port:\n    type:\u00A0int\n    default: 1', /:3: .*no-break space/],
    ['metadata.yaml', `${METADATA}deployment:\n\u00A0\u00A0type: daemon`, /:4: .*indented with no-break spaces/],
    ['actions.yaml', 'Back Up: {}', /"Back Up" must be lower-case/],
    ['actions.yaml', 'go: {params: {to: string}}', /"go.params.to" must be a set/],
  ].map(([name, text, message]) => ({ name: String(name), text: String(text), message })),
)('$name is refused with $message', async ({ name, text, message }) => {
  expect(await refusalOf(read({ [name]: text }))).toMatch(message);
});

test('says what is wrong with a path that is no charm', async () => {
  expect(await refusalOf(readCharm(scratch()))).toMatch(/has no metadata.yaml or charmcraft.yaml/);
  expect(await refusalOf(readCharm(join(scratch(), 'web.charm')))).toMatch(/there is no such file/);
  expect(await refusalOf(readCharm(folderOf({ 'metadata.yaml': METADATA })))).toMatch(/nothing to run/);
});

test('any value in any field gives a description that can be stored, or is refused as bad input', async () => {
  const word = fc.constantFrom(
    'type',
    'default',
    'params',
    'required',
    'string',
    'int',
    'boolean',
    'oci-image',
    'a',
    'interface',
    'resource',
    'any-of',
    '__proto__',
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(word, fc.jsonValue({ maxDepth: 0 })),
      fc.array(word, { maxLength: 2 }),
      fc.dictionary(word, tie('value'), { maxKeys: 2 }),
    ),
  }));
  const field = fc.constantFrom(
    'summary',
    'resources',
    'storage',
    'deployment',
    'peers',
    'options',
    'actions',
    'containers',
    'assumes',
    'requires',
  );
  const property = fc.property(field, value, (key, content) => {
    const document = {
      name: 'web',
      series: ['kubernetes'],
      [key]: content,
      config: key === 'options' ? { options: content } : {},
    };
    let info;
    try {
      const file = new CharmYaml('charmcraft.yaml', JSON.stringify(document));
      info = describeCharm(file, { file, path: ['config'] }, { file, path: ['actions'] });
    } catch (error) {
      return void expect(error).toBeInstanceOf(InputError);
    }
    expect(CharmInfo.safeParse(JSON.parse(JSON.stringify(info))).error).toBeUndefined();
  });
  await fc.assert(property, { seed: 4, numRuns: 1500 });
});
