import * as fs from 'node:fs';
import * as fc from 'fast-check';
import { beforeEach, expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { decodeKubeconfig, withEntries } from '../../../electron/engine/user-kubeconfig/edit.ts';
import { mergeKubeconfig, planMerge } from '../../../electron/engine/user-kubeconfig/merge.ts';
import { recordCluster } from '../../support/recorded-cluster.ts';
import { useOwnHome } from './home.ts';

const THEIRS = `# Mine, by hand.
apiVersion: v1
kind: Config
x-team: {id: 0123, on: yes}   # unknown to kubectl
current-context: "prod"
clusters:
    -   name: prod   # careful
        cluster:
            server: https://prod.example.test

# People
users:
- name: prod
  user:
    token: >-
      abc
contexts:
- {name: prod, context: {cluster: prod, user: prod, namespace: shop}}
# The end`;

const file = useOwnHome();
const read = (path: string) => fs.readFileSync(path, 'utf8');
const entriesCalled = (name: string) => ({
  clusters: { name, cluster: { server: 'https://127.0.0.1:1' } },
  users: { name, user: { token: 'no' } },
  contexts: { name, context: { cluster: name, user: name } },
});
const edited = (text: string, name = 'demo', use = false) =>
  withEntries(decodeKubeconfig(Buffer.from(text), 'config'), entriesCalled(name), use);

function isKeptIn(before: string, after: string) {
  let at = 0;
  return before.split('').every((character) => (at = after.indexOf(character, at) + 1) > 0);
}

beforeEach(async () => void (await recordCluster(file('state'), 'demo')));

test('only lines are added, through the link, with a backup; a second time changes nothing', async () => {
  const real = file('dotfile', THEIRS);
  fs.mkdirSync(file('.kube'));
  fs.symlinkSync('../dotfile', file('.kube/config'));

  const { backup } = await mergeKubeconfig('demo');
  expect(fs.readlinkSync(file('.kube/config'))).toBe('../dotfile');
  expect(read(backup!)).toBe(THEIRS);
  for (const path of [real, backup!]) expect(fs.statSync(path).mode & 0o777).toBe(0o600);
  expect(read(real).split('\n')).toEqual(expect.arrayContaining(THEIRS.split('\n')));
  expect(isKeptIn(THEIRS, read(real))).toBe(true);
  expect(parse(read(real))).toMatchObject({
    'current-context': 'prod',
    contexts: [{ name: 'prod' }, { name: 'demo' }],
  });

  fs.writeFileSync(real, read(real).replace('    user: demo', '    user: demo\n    namespace: mine'));
  expect(await planMerge('demo')).toMatchObject({ isPresent: true, clashes: [] });
  expect(await mergeKubeconfig('demo')).toMatchObject({ changed: false });
  expect(fs.readdirSync(file('.kube'))).toHaveLength(2);
  await mergeKubeconfig('demo', { use: true });
  expect(parse(read(real))).toMatchObject({
    'current-context': 'demo',
    contexts: [{}, { context: { namespace: 'mine' } }],
  });
});

test('a name that is taken is refused, unless it is to be replaced', async () => {
  const request = { file: file('config', THEIRS), context: 'prod' };
  await expect(mergeKubeconfig('demo', request)).rejects.toThrow(/already has a cluster and a user called "prod"/);
  expect(read(request.file)).toBe(THEIRS);
  await mergeKubeconfig('demo', { ...request, replace: true });
  const { clusters, users } = parse(read(request.file));
  expect(clusters).toMatchObject([{ cluster: { server: 'https://127.0.0.1:1' } }]);
  expect(Object.keys(users[0].user)).toEqual(['client-certificate-data', 'client-key-data']);
  expect(read(request.file)).toContain('\n# People\n');
});

test("of KUBECONFIG it takes the first file that exists and is not Slipway's, and minds the names in the rest", async () => {
  const files = [file('state/clusters/demo/kubeconfig'), file('missing'), file('first', ''), file('second', THEIRS)];
  vi.stubEnv('KUBECONFIG', files.join(':'));
  const { file: chosen, clashes } = await planMerge('demo', { context: 'prod' });
  expect([chosen, clashes[0]]).toEqual([files[2], `a cluster (in ${files[3]})`]);
  vi.stubEnv('KUBECONFIG', files[0]);
  expect(await mergeKubeconfig('demo')).toMatchObject({ file: file('.kube/config'), backup: undefined });
  expect(parse(read(file('.kube/config')))).toMatchObject({ kind: 'Config', users: [{ name: 'demo' }] });
});

test('a link to a file that is not there yet stays a link', async () => {
  fs.symlinkSync('later', file('link'));
  await mergeKubeconfig('demo', { file: file('link') });
  expect([fs.readlinkSync(file('link')), parse(read(file('later'))).kind]).toEqual(['later', 'Config']);
});

test.each([
  ['broken YAML', 'clusters: [', /not valid YAML/],
  ['another kind', 'kind: Pod', /not a kubeconfig/],
  ['two documents', 'kind: Config\n---\nkind: Config', /several YAML documents/],
  ['Latin-1', Buffer.from('# caf\xe9\nkind: Config', 'latin1'), /not UTF-8/],
  ['a shared anchor', 'users:\n- name: demo\n  user: &me {token: a}\n- name: b\n  user: *me', /anchor/],
])('a file with %s is left untouched', async (_what, content, reason) => {
  const path = file('config', content);
  await expect(mergeKubeconfig('demo', { file: path, replace: true })).rejects.toThrow(reason);
  expect(fs.readFileSync(path)).toEqual(Buffer.from(content));
  expect(fs.readdirSync(file('')).toSorted()).toEqual(['config', 'state']);
});

test('a read-only file and a folder are refused, and a lock of kubectl is waited for', async () => {
  const path = file('config', THEIRS);
  fs.chmodSync(path, 0o400);
  await expect(mergeKubeconfig('demo', { file: path })).rejects.toThrow(/read-only/);
  await expect(mergeKubeconfig('demo', { file: file('state') })).rejects.toThrow(/folder/);
  fs.chmodSync(path, 0o600);
  await Promise.all(['a', 'b', 'c'].map((context) => mergeKubeconfig('demo', { file: path, context })));
  expect(parse(read(path)).contexts).toHaveLength(4);
});

test('the encoding, the byte order mark and the line ends stay', async () => {
  const text = `\uFEFF${THEIRS.replaceAll('\n', '\r\n')}`;
  for (const encoding of ['utf8', 'utf16le'] as const) {
    const path = file(encoding, Buffer.from(text, encoding));
    await mergeKubeconfig('demo', { file: path });
    const after = fs.readFileSync(path, encoding);
    expect([isKeptIn(text, after), /[^\r]\n/.test(after), parse(after).users.length]).toEqual([true, false, 2]);
  }
  const bigEndian = file('utf16be', Buffer.from(text, 'utf16le').swap16());
  await mergeKubeconfig('demo', { file: bigEndian });
  expect(fs.readFileSync(bigEndian).swap16().toString('utf16le')).toMatch(/^\uFEFF.*\r\n- name: demo\r\n/s);
  const path = file('returns', THEIRS.replaceAll('\n', '\r'));
  await mergeKubeconfig('demo', { file: path });
  expect(read(path)).toMatch(/^[^\n]*\r- name: demo\r[^\n]*$/);
});

test.each([
  '',
  '# nothing yet',
  '---\n',
  '{}',
  'apiVersion: v1\nclusters: null\ncontexts: null\ncurrent-context: ""\nkind: Config\npreferences: {}\nusers: null\n',
  'clusters:\nusers: [] # none\ncontexts:   # none\ncurrent-context:\n',
  '---\n  kind: Config\n  users:\n  - name: a\n    user:\n...\n',
])('%j takes a cluster', (text) => {
  expect(parse(edited(text, 'demo', true))).toMatchObject({
    'current-context': 'demo',
    clusters: [{ name: 'demo' }],
    contexts: [{ name: 'demo' }],
  });
});

test('any layout takes any name, and keeps what it had', async () => {
  const name = fc.oneof(fc.constantFrom('a', 'b', 'no', '0123', 'arn:x/#y'), fc.stringMatching(/^[!-~]{1,8}$/));
  const value = fc.oneof(fc.string(), fc.constant('two\nlines\n'), fc.constant(null));
  const list = (part: string) =>
    fc.option(
      fc.uniqueArray(fc.record({ name, [part]: fc.record({ extra: value }) }), {
        selector: (one) => one.name,
        maxLength: 3,
      }),
    );
  const config = fc.record(
    {
      clusters: list('cluster'),
      users: list('user'),
      contexts: list('context'),
      'current-context': name,
      other: value,
    },
    { requiredKeys: [], noNullPrototype: true },
  );
  const layout = fc.record({
    indent: fc.integer({ min: 2, max: 4 }),
    indentSeq: fc.boolean(),
    collectionStyle: fc.constantFrom('any' as const, 'flow' as const),
    isJson: fc.boolean(),
    lineEnd: fc.constantFrom('\n', '\r\n'),
  });
  const property = fc.property(
    config,
    layout,
    name,
    fc.boolean(),
    (content, { isJson, lineEnd, ...style }, ours, use) => {
      const text = (isJson ? JSON.stringify(content, null, 2) : stringify(content, style)).replaceAll('\n', lineEnd);
      const [before, after] = [parse(text), parse(edited(text, ours, use))];
      for (const [section, entry] of Object.entries(entriesCalled(ours))) {
        const others = (entries: any[] | null) => (entries ?? []).filter((one) => one.name !== ours);
        expect(after[section]).toContainEqual(entry);
        expect(others(after[section])).toEqual(others(before[section]));
      }
      expect([after.other, after['current-context']]).toEqual([before.other, use ? ours : before['current-context']]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
