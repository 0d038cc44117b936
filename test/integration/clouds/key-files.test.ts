// Key files, and templates that hold credentials, are kept as the cluster's other secrets are.
import { generateKeyPairSync } from 'node:crypto';
import { copyFileSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { firstCreateWork } from '../../../electron/engine/clusters/operations/create.ts';
import { DEFAULT_NODE_VERSION } from '../../../electron/engine/components/pins.ts';
import { replaceCredentials } from '../../../electron/engine/clusters/operations/credentials.ts';
import { ClusterSession } from '../../../electron/engine/clusters/session/session.ts';
import { ClusterStore } from '../../../electron/engine/clusters/store.ts';
import { startOperation } from '../../../electron/engine/operations.ts';
import { answersFor, proxyHere } from '../../support/clouds/provider-trial.ts';
import { leaksOf } from '../../support/clouds/stolen-state.ts';
import { TestHome } from '../../support/home.ts';
import { startKeyring } from '../../support/keyring.ts';
import type { SecretStorage } from '../../../shared/common/answers.ts';

const VARIABLE = 'GOOGLE_APPLICATION_CREDENTIALS';
const PRIVATE_KEY = generateKeyPairSync('rsa', { modulusLength: 2048 })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .toString();
const KEY_LINE = PRIVATE_KEY.split('\n')[8];
const KEY = JSON.stringify({
  type: 'service_account',
  client_email: 'a@b',
  project_id: 'project',
  private_key: PRIVATE_KEY,
});
const API_KEY = 'apikey5f0c2d9e7b31a846';
const template = (kind: string, value: string) => `apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: \${CLUSTER_NAME}
---
apiVersion: v1
kind: ${kind}
metadata:
  name: login
${kind === 'Secret' ? 'stringData' : 'data'}:
  key: ${value}
`;

async function workstation() {
  await proxyHere(() => ({ body: { access_token: 'token', name: 'project' } }));
  const home = new TestHome();
  const keyring = home.afterwards.use(await startKeyring(home.folder));
  home.afterwards.defer(() => void vi.unstubAllEnvs());
  for (const [name, value] of Object.entries({ SLIPWAY_HOME: home.path, ...keyring.env })) vi.stubEnv(name, value);
  const store = new ClusterStore(answersFor('gcp', {}).name);
  return {
    home,
    keyring,
    store,
    record: async (answers: any, storage: SecretStorage) =>
      (await firstCreateWork(store, { answers, createdAt: 1, phase: 'created', submitted: false }, storage)).prepare!(),
    open: async () => ClusterSession.open(store, await store.record(), {}),
    [Symbol.asyncDispose]: () => home[Symbol.asyncDispose](),
  };
}

const keyOf = ({ answers }: ClusterSession) => readFileSync(answers.variables[VARIABLE], 'utf8');

test('a key file outlives its original in the keychain and in a backup, and only `file` shows it', async () => {
  await using station = await workstation();
  const { home, store, record, open } = station;
  await record(answersFor('gcp', { [VARIABLE]: home.file('key.json', KEY) }), 'keychain');
  rmSync(home.file('key.json'));
  expect([keyOf(await open()), await leaksOf(store.folder, KEY_LINE)]).toEqual([KEY, []]);

  const [file, passphrase] = [home.file('backup'), 'correct horse'];
  expect(
    await (
      await startOperation({ operation: 'backup', name: store.name, output: file, passphrase })
    ).finished,
  ).toMatchObject({ status: 'succeeded' });
  await replaceCredentials(store.name, {}, { storage: 'file' });
  expect([keyOf(await open()), await leaksOf(store.folder, KEY_LINE)]).toEqual([KEY, ['secrets.json']]);

  await store.remove();
  await (
    await startOperation({ operation: 'restore', file, passphrase, secretStorage: 'keychain' })
  ).finished;
  expect([keyOf(await open()), await leaksOf(store.folder, KEY_LINE)]).toEqual([KEY, []]);
});

test('with `ask` no copy is kept, and a key file that has moved is asked for', async () => {
  await using station = await workstation();
  const { home, store, record, open } = station;
  await record(answersFor('gcp', { [VARIABLE]: home.file('key.json', KEY) }), 'ask');
  expect([keyOf(await open()), await leaksOf(store.folder, KEY_LINE)]).toEqual([KEY, []]);

  renameSync(home.file('key.json'), home.file('moved.json'));
  await expect(open()).rejects.toMatchObject({
    code: 'secrets-needed',
    problems: [{ field: `variables.${VARIABLE}` }],
  });
  vi.stubEnv(VARIABLE, home.file('moved.json'));
  expect(keyOf(await open())).toBe(KEY);
});

test.for([
  ['keychain', 'gone', []],
  ['ask', 'there', []],
  ['ask', 'gone', [`inputs/${VARIABLE}`]],
] as const)(
  'format 1’s plain copy, with %s and the original %s, goes unless it is the last',
  async ([storage, original, left]) => {
    await using station = await workstation();
    const { home, store, record, open } = station;
    await record(answersFor('gcp', { [VARIABLE]: home.file('key.json', KEY) }), storage);
    writeFileSync(join(store.folder, 'secrets.json'), JSON.stringify({ format: 1, variables: [], account: '' }));
    copyFileSync(home.file('key.json'), join(store.inputs, VARIABLE));
    if (original === 'gone') rmSync(home.file('key.json'));

    const session = await open();
    const notes: string[] = [];
    await session.migrate((text) => notes.push(text));
    expect(await leaksOf(store.folder, KEY_LINE)).toEqual(left);
    expect(notes).toEqual(left.map(() => expect.stringContaining(`--set ${VARIABLE}=FILE`)));
    expect([keyOf(session), keyOf(await open())]).toEqual([KEY, KEY]);
  },
);

/** These templates ignore the version, so none may be named. */
const withTemplate = (path: string) => ({
  ...answersFor('ibmcloud', { IBMCLOUD_API_KEY: API_KEY }),
  kubernetesVersion: DEFAULT_NODE_VERSION,
  template: path,
});

test('a template with the credentials in its text is sealed with them', async () => {
  await using station = await workstation();
  const { home, store, record, open, keyring } = station;
  const text = template('Secret', API_KEY);
  await record(withTemplate(home.file('t.yaml', text)), 'keychain');
  rmSync(home.file('t.yaml'));
  expect([readdirSync(store.inputs), await leaksOf(store.folder, API_KEY)]).toEqual([['template.yaml'], []]);
  expect(await (await open()).manifests()).toContainEqual(expect.objectContaining({ stringData: { key: API_KEY } }));

  await keyring.lock();
  await expect(open()).rejects.toMatchObject({ code: 'no-keychain', message: expect.stringContaining('template') });
});

test.for([
  ['has them in its own text', template('Secret', API_KEY)],
  ['puts them into ConfigMap/login', template('ConfigMap', '${BASE64_API_KEY}')],
])('`ask` refuses a template that %s', async ([fault, text]) => {
  await using station = await workstation();
  const answers = withTemplate(station.home.file('t.yaml', text));
  await expect(station.record(answers, 'ask')).rejects.toMatchObject({
    code: 'template-exposes-credentials',
    message: expect.stringContaining(fault),
  });
  expect(existsSync(station.store.folder)).toBe(false);
});
