// The file itself, with a create that has not begun. move-faults.test.ts restores a whole cluster and deletes it.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { Encrypter } from 'age-encryption';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import yazl from 'yazl';
import { ClusterStore } from '../../electron/engine/clusters/store.ts';
import { createEncryptionKey } from '../../electron/engine/system/certificates.ts';
import { writeEncryption } from '../../electron/engine/system/encryption.ts';
import { TestHome } from '../support/home.ts';

const PASSPHRASE = 'correct horse';
const stack = new AsyncDisposableStack();
const [home, other] = [stack.use(new TestHome()), stack.use(new TestHome())];
const file = home.file('demo.backup');

beforeAll(async () => {
  vi.stubEnv('SLIPWAY_HOME', home.path);
  const answers = {
    version: 1,
    name: 'demo',
    platform: 'vsphere',
    kubernetesVersion: 'v1.34.3',
    controlPlanes: 1,
    workers: 1,
    variables: {},
  } as const;
  await new ClusterStore('demo').create({ answers, createdAt: 1, phase: 'creating', submitted: false, secrets: 'ask' });
  for (const path of ['system/etcd', 'system/tmp']) {
    mkdirSync(home.inCluster('demo', path), { recursive: true });
    writeFileSync(home.inCluster('demo', path, 'data'), path);
  }
  await writeEncryption(home.inCluster('demo', 'system'), { encryptionKey: createEncryptionKey() });
  Object.assign(home.env, { SLIPWAY_PASSPHRASE: PASSPHRASE, VSPHERE_PASSWORD: 'typed once' });
  other.env.SLIPWAY_PASSPHRASE = PASSPHRASE;
  await home.ok('cluster', 'backup', 'demo', '-o', file);
});
afterAll(() => stack.disposeAsync());

async function refusal(where: TestHome, ...args: string[]) {
  const { code, result } = await where.run('--json', 'cluster', ...args);
  expect(code).toBe(2);
  return result.error;
}

async function sealed(contents: object) {
  const zip = new yazl.ZipFile();
  zip.addBuffer(Buffer.from(JSON.stringify(contents)), 'slipway-backup.json');
  zip.end();
  const encrypter = new Encrypter();
  encrypter.setPassphrase(PASSPHRASE);
  encrypter.setScryptWorkFactor(2);
  return encrypter.encrypt(await buffer(zip.outputStream));
}

test('a backup replaces no file, and needs a passphrase of some length', async () => {
  expect((await refusal(home, 'backup', 'demo', '-o', file)).message).toMatch(/exists already/);
  const short = ['--passphrase-file', home.file('short', 'short\n')];
  expect((await refusal(home, 'backup', 'demo', '-o', home.file('new'), ...short)).code).toBe('weak-passphrase');
  expect(existsSync(home.file('new'))).toBe(false);
});

test('a restore that is refused leaves no trace', async () => {
  const bytes = readFileSync(file);
  const cases = {
    'wrong-passphrase': [file, '--passphrase-file', other.file('wrong', 'wrong horse')],
    'backup-damaged': [other.file('cut', bytes.subarray(0, -1))],
    'unusable-file': [other.file('text', 'version: 1')],
    'backup-too-new': [other.file('newer', await sealed({ format: 2 }))],
  };
  for (const [code, args] of Object.entries(cases)) expect((await refusal(other, 'restore', ...args)).code).toBe(code);
  expect(existsSync(other.path)).toBe(false);
});

test('an unfinished create is restored with its secrets, and only once', async () => {
  const { cluster } = await other.ok('cluster', 'restore', file);
  expect(cluster).toMatchObject({ unfinished: 'create', cloud: { secrets: 'file' } });
  expect(readFileSync(other.inCluster('demo', 'secrets.json'), 'utf8')).toContain('typed once');
  const data = other.inCluster('demo', 'system/etcd/data');
  expect([readFileSync(data, 'utf8'), statSync(data).mode & 0o777]).toEqual(['system/etcd', 0o600]);
  expect(existsSync(other.inCluster('demo', 'system/tmp'))).toBe(false);

  writeFileSync(data, 'newer');
  expect((await refusal(other, 'restore', file)).code).toBe('name-taken');
  expect(readFileSync(data, 'utf8')).toBe('newer');
});
