import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { parseDraft, renderAnswers } from '../../../electron/engine/answers/answers-file.ts';
import { resolveDraft } from '../../../electron/engine/answers/resolve.ts';
import { ClusterStore } from '../../../electron/engine/clusters/store.ts';
import { recallAccount } from '../../../electron/engine/credentials/accounts.ts';
import { forgetSecrets, loadSecrets, saveSecrets } from '../../../electron/engine/credentials/index.ts';
import { secretStorageStatus } from '../../../electron/engine/credentials/keychain.ts';
import type { Answers } from '../../../shared/common/answers.ts';
import { TestHome } from '../../support/home.ts';
import { startKeyring } from '../../support/keyring.ts';

/** Longer than a keychain's entry may be. */
const PASSWORD = ` it's: #1 a$b$&c é ${'canary'.repeat(2000)}`;
const ANSWERS: Answers = {
  version: 1,
  name: 'demo',
  platform: 'vsphere',
  kubernetesVersion: 'v1.34.3',
  controlPlanes: 1,
  workers: 1,
  variables: {
    VSPHERE_SERVER: '127.0.0.1:1',
    VSPHERE_USERNAME: 'me',
    VSPHERE_TLS_THUMBPRINT: Array(32).fill('AB').join(':'),
    VSPHERE_DATACENTER: 'DC0',
    VSPHERE_TEMPLATE: 'ubuntu',
    VSPHERE_NETWORK: 'net',
    CONTROL_PLANE_ENDPOINT_IP: '10.0.0.9',
  },
};
const withVariables = (more: Record<string, string>) => ({ ...ANSWERS, variables: { ...ANSWERS.variables, ...more } });
const withPassword = (VSPHERE_PASSWORD = PASSWORD) => withVariables({ VSPHERE_PASSWORD });
const resolve = (answers: Answers) =>
  resolveDraft(parseDraft(renderAnswers(answers), 'a.yaml'), {}, { recall: recallAccount });

afterEach(() => void vi.unstubAllEnvs());

/** A home with a cluster's folder, for this process and for the command line. */
async function workstation({ keyring: hasKeyring }: { keyring: boolean }) {
  const home = new TestHome();
  const keyring = hasKeyring ? await startKeyring(home.folder) : undefined;
  const env = { SLIPWAY_HOME: home.path, ...(keyring?.env ?? { SLIPWAY_KEYCHAIN: 'off' }) };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  Object.assign(home.env, env);
  const store = new ClusterStore('demo');
  mkdirSync(store.folder, { recursive: true });
  return {
    home,
    keyring: keyring!,
    store,
    file: join(store.folder, 'secrets.json'),
    load: (sources = {}) => loadSecrets(store, { answers: ANSWERS }, { environment: {}, ...sources }),
    async [Symbol.asyncDispose]() {
      await keyring?.[Symbol.asyncDispose]();
      rmSync(store.folder, { recursive: true });
      await home[Symbol.asyncDispose]();
    },
  };
}

test("a cluster's secrets are kept, replaced, lent to the same account only, and forgotten", async () => {
  await using station = await workstation({ keyring: true });
  const { keyring, store, file, load } = station;
  expect(await secretStorageStatus({ tryWriting: true })).toMatchObject({ keychain: true });

  await saveSecrets(store, withPassword('the old one'), 'keychain');
  await saveSecrets(store, withPassword(), 'keychain');
  expect(await keyring.labels()).toEqual(['Slipway: cluster demo']);
  const stored = readFileSync(file, 'utf8');
  expect(stored + Buffer.from(JSON.parse(stored).sealed.data, 'base64').toString()).not.toContain('canary');
  expect(await load({ environment: { VSPHERE_PASSWORD: 'of another account' } })).toEqual(withPassword());
  expect(await load({ given: { VSPHERE_PASSWORD: 'typed' } })).toEqual(withPassword('typed'));

  expect(await resolve(ANSWERS)).toEqual(withPassword());
  await expect(resolve(withVariables({ VSPHERE_SERVER: '127.0.0.1:2' }))).rejects.toThrow('Password is required');
  await expect(resolve(withVariables({ VSPHERE_USERNAME: 'you' }))).rejects.toThrow('Password is required');

  writeFileSync(file, stored.replace(/"data": "..../, '"data": "AAAA'));
  await expect(load()).rejects.toThrow('needs VSPHERE_PASSWORD. The saved secrets are damaged.');
  await forgetSecrets(store);
  expect(await keyring.labels()).toEqual([]);
});

test('a locked keychain is said to be so, and the environment still serves', async () => {
  await using station = await workstation({ keyring: true });
  const { keyring, store, load } = station;
  await saveSecrets(store, withPassword(), 'keychain');
  await keyring.lock();
  await expect(load()).rejects.toMatchObject({ code: 'secrets-needed', message: expect.stringContaining('locked') });
  expect(await load({ environment: { VSPHERE_PASSWORD: 'exported' } })).toEqual(withPassword('exported'));
  expect(await secretStorageStatus({ tryWriting: true })).toMatchObject({ keychain: false });
});

test('with no keychain, secrets go to an owner-only file or nowhere', async () => {
  await using station = await workstation({ keyring: false });
  const { store, file, load } = station;
  await expect(saveSecrets(store, withPassword(), 'keychain')).rejects.toMatchObject({ code: 'no-keychain' });

  await saveSecrets(store, withPassword(), 'file');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await load()).toEqual(withPassword());

  await saveSecrets(store, withPassword(), 'ask');
  expect(readFileSync(file, 'utf8')).not.toContain('canary');
  await expect(load()).rejects.toMatchObject({
    code: 'secrets-needed',
    problems: [{ field: 'variables.VSPHERE_PASSWORD' }],
  });
  expect(await load({ ask: async () => 'typed' })).toEqual(withPassword('typed'));
  expect(await load({ environment: { GOVC_PASSWORD: 'govc' } })).toEqual(withPassword('govc'));
});

test('the command line saves an account, and an answers file then needs no password', async () => {
  await using station = await workstation({ keyring: true });
  const { home, keyring } = station;
  const file = home.file('a.yaml', renderAnswers(ANSWERS));
  home.env.VSPHERE_PASSWORD = PASSWORD;
  expect(await home.ok('credentials', 'save', '-f', file)).toMatchObject({ saved: ['VSPHERE_PASSWORD'] });
  delete home.env.VSPHERE_PASSWORD;

  expect(await resolve(ANSWERS)).toEqual(withPassword());
  const { code, stderr } = await home.run('cluster', 'create', '-f', file, '--dry-run');
  const [warnings] = stderr.split('It would also get these add-ons:');
  expect({ code, warnings }).toEqual({ code: 0, warnings: '! VSPHERE_PASSWORD comes from the keychain.\n' });
  expect(stderr).not.toContain(PASSWORD);

  expect(await home.ok('credentials', 'forget', '-f', file)).toMatchObject({ forgotten: ['VSPHERE_PASSWORD'] });
  expect(await keyring.labels()).toEqual([]);
});
