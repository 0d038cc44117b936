// What is done to a cloud cluster before its system starts.
import { generateKeyPairSync } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkBackupFile } from '../../../electron/engine/clusters/operations/backup/backup.ts';
import { firstCreateWork } from '../../../electron/engine/clusters/operations/create.ts';
import { replaceCredentials } from '../../../electron/engine/clusters/operations/credentials.ts';
import { upgradedAnswers } from '../../../electron/engine/clusters/operations/upgrade/rules.ts';
import { type ClusterRecord, ClusterStore } from '../../../electron/engine/clusters/store.ts';
import { DEFAULT_NODE_VERSION } from '../../../electron/engine/components/pins.ts';
import { savedSecrets } from '../../../electron/engine/credentials/index.ts';
import { requireSameAccount } from '../../../electron/engine/answers/account.ts';
import { plan, startOperation } from '../../../electron/engine/operations.ts';
import { platformNamed } from '../../../electron/engine/platforms/index.ts';
import { startRun } from '../../../electron/engine/runs/plan.ts';
import { ACCOUNT_ID, API_KEY, iam } from '../../support/clouds/ibm-iam.ts';
import { startKeystone } from '../../support/clouds/keystone.ts';
import { answersFor, formOf, proxyHere } from '../../support/clouds/provider-trial.ts';
import { useOwnHome } from '../desktop/home.ts';

const NEVER = new AbortController().signal;
const TEMPLATE = `apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: \${CLUSTER_NAME}
  annotations: {key: "\${KEY_NAME}", proxy: "\${PROXY}"}
`;
const file = useOwnHome();

async function recorded(
  platform: string,
  variables: Record<string, string>,
  answers = {},
  more: Partial<ClusterRecord> = {},
) {
  const whole = { ...answersFor(platform, variables), ...answers };
  const store = new ClusterStore(whole.name);
  const record: ClusterRecord = { answers: whole, createdAt: 1, phase: 'created', submitted: false, ...more };
  await (
    await firstCreateWork(store, record, 'file')
  ).prepare!();
  return { store, answers: whole };
}

const loginAt = ({ authUrl, ca }: { authUrl: string; ca: string }) => ({
  OPENSTACK_AUTH_URL: authUrl,
  OPENSTACK_CACERT: ca,
  OPENSTACK_APPLICATION_CREDENTIAL_ID: 'c1',
  OPENSTACK_APPLICATION_CREDENTIAL_SECRET: 'first',
});

test.each([
  { operation: 'renew-certificates' },
  { operation: 'upgrade-cluster', version: 'v1.35.0' },
  { operation: 'scale-cluster', controlPlanes: 3 },
] as const)('$operation is refused where the only control plane holds the provider’s floating IP', async (request) => {
  const variables = { ...loginAt({ authUrl: 'https://lab.test', ca: '' }), OPENSTACK_API_SERVER_FRONT: 'floating-ip' };
  const { store } = await recorded('openstack', variables);
  await expect(plan({ ...request, name: store.name })).rejects.toThrow('deletes the floating IP');
});

test('new credentials are kept as they were tested, and only for the same project', async () => {
  await using keystone = await startKeystone({ secret: 'first', projects: { renewed: 'p1', foreign: 'p2' } });
  const { store, answers } = await recorded('openstack', loginAt(keystone));
  await requireSameAccount(answers, { folder: store.folder, purpose: 'build' }, NEVER);
  const saved = () => readFileSync(join(store.folder, 'secrets.json'), 'utf8');

  const foreign = replaceCredentials(store.name, { OPENSTACK_APPLICATION_CREDENTIAL_SECRET: 'foreign' });
  await expect(foreign).rejects.toMatchObject({ code: 'openstack-wrong-account' });
  expect(saved()).toContain('first');

  const pasted = { OPENSTACK_APPLICATION_CREDENTIAL_ID: ' c2 ', OPENSTACK_APPLICATION_CREDENTIAL_SECRET: 'renewed' };
  await replaceCredentials(store.name, pasted);
  expect(saved()).toContain('renewed');
  expect((await store.record()).answers.variables.OPENSTACK_APPLICATION_CREDENTIAL_ID).toBe('c2');
});

test.for(['ibmcloud', 'powervs'])(
  'on %s, only a key that is known to be the account’s may delete',
  async (platform) => {
    const claims = Buffer.from(JSON.stringify({ sub: 'stranger', account: { bss: 'other' } })).toString('base64url');
    await proxyHere((request) =>
      formOf(request).apikey === 'foreign' ? { body: { access_token: `x.${claims}.y` } } : iam(request),
    );
    const { store } = await recorded(platform, { IBMCLOUD_API_KEY: API_KEY });
    const run = (purpose: 'build' | 'delete', IBMCLOUD_API_KEY: string) =>
      requireSameAccount(answersFor(platform, { IBMCLOUD_API_KEY }), { folder: store.folder, purpose }, NEVER);
    await run('build', API_KEY);
    await expect(run('delete', 'foreign')).rejects.toThrow(`in the IBM Cloud account ${ACCOUNT_ID}, but`);
    await expect(run('delete', 'revoked')).rejects.toMatchObject({ code: 'cloud-refused' });
    await run('build', 'revoked');
    await run('delete', API_KEY);
  },
);

test('the copy of a key file goes when the cluster signs in another way', async () => {
  await proxyHere(() => ({ body: { access_token: 'token', name: 'project' } }));
  const private_key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
    type: 'pkcs8',
    format: 'pem',
  });
  const key = JSON.stringify({ type: 'service_account', client_email: 'a@b', project_id: 'project', private_key });
  const { store } = await recorded('gcp', { GOOGLE_APPLICATION_CREDENTIALS: file('key.json', key) });
  await replaceCredentials(store.name, { GCP_PROJECT: 'project' });
  expect(Object.keys((await savedSecrets(store)).files)).toEqual(['GOOGLE_APPLICATION_CREDENTIALS']);
  expect((await store.record()).answers.variables.GOOGLE_APPLICATION_CREDENTIALS).toBe(file('key.json'));
  await replaceCredentials(store.name, { GCP_KEY_FORM: 'text', GCP_B64ENCODED_CREDENTIALS: key });
  expect((await savedSecrets(store)).files).toEqual({});
});

test('an upgrade keeps a template’s empty values, and takes away a blank answer of the platform’s', async () => {
  const template = file('template.yaml', TEMPLATE);
  const own = { ...answersFor('ibmcloud', { IBMCLOUD_API_KEY: API_KEY, KEY_NAME: '', PROXY: 'none' }), template };
  const [cluster] = await platformNamed('ibmcloud').manifests(upgradedAnswers(own, { version: 'v1.35.0' }));
  expect(cluster.metadata.annotations).toEqual({ key: '', proxy: 'none' });

  const withImage = (AWS_AMI_ID: string) =>
    upgradedAnswers(answersFor('aws', { AWS_AMI_ID: 'ami-1' }), { version: 'v1.35.0', variables: { AWS_AMI_ID } });
  expect([withImage('').variables, withImage(' ami-2 ').variables]).toEqual([{}, { AWS_AMI_ID: 'ami-2' }]);
});

test.for([
  ['none', 'http://me:hunter2@proxy'],
  ['http://me:hunter2@proxy', 'none'],
])('an upgrade does not change %s to %s, since the record holds no password', async ([before, PROXY]) => {
  const variables = { IBMCLOUD_API_KEY: API_KEY, KEY_NAME: '', PROXY: before };
  const { store } = await recorded('ibmcloud', variables, {
    template: file('template.yaml', TEMPLATE),
    kubernetesVersion: DEFAULT_NODE_VERSION,
  });
  await expect(
    startOperation({
      operation: 'upgrade-cluster',
      name: store.name,
      version: DEFAULT_NODE_VERSION,
      variables: { PROXY },
    }),
  ).rejects.toMatchObject({
    problems: [{ field: 'variables.PROXY' }],
  });
});

test('a cluster in a cloud is not deleted while it manages another', async () => {
  const { store } = await recorded('aws', {}, { name: 'manager' }, { endpoint: 'https://API.example.test:443' });
  const movedTo = 'the management cluster at https://api.example.test';
  await recorded('aws', {}, { name: 'managed' }, { phase: 'moved', movedTo });
  await expect(startOperation({ operation: 'delete', name: 'manager' })).rejects.toThrow('"manager" manages "managed"');
  expect((await store.record()).phase).toBe('created');

  await (
    await startOperation({ operation: 'delete', name: 'managed', force: true })
  ).finished;
  await (
    await startOperation({ operation: 'delete', name: 'manager' })
  ).finished;
  expect(await store.exists()).toBe(false);
});

test('planning a delete changes nothing, and the plan is refused once the cluster is no longer as it read it', async () => {
  const { store } = await recorded('aws', {});
  const state = async () => [readdirSync(store.folder, { recursive: true }), await store.record()];
  const before = await state();
  const planned = await plan({ operation: 'delete', name: store.name });
  expect(planned.steps.map(({ id }) => id)).toEqual(['state']);
  expect([await state(), await store.lock.holder()]).toEqual([before, undefined]);

  // That plan would only forget the cluster, which may now have machines.
  await store.update({ submitted: true });
  await expect(startRun(planned)).rejects.toMatchObject({ code: 'busy' });
  expect([(await store.record()).phase, await store.lock.holder()]).toEqual(['created', undefined]);
});

test('a cluster that a run is at work on is busy, not unfinished', async () => {
  const { store } = await recorded('aws', {}, {}, { phase: 'creating' });
  const reconcile = () => plan({ operation: 'reconcile', name: store.name });
  await expect(reconcile()).rejects.toMatchObject({ code: 'unfinished' });
  await using _held = await store.lock.acquire('create', () => new Error());
  await expect(reconcile()).rejects.toMatchObject({ code: 'busy' });
});

test('a backup goes neither through a link into the state folder nor over a read-only file', async () => {
  const { store } = await recorded('aws', {});
  symlinkSync(store.folder, file('link'));
  await expect(checkBackupFile(join(file('link'), 'backup'))).rejects.toThrow('deleted together with the cluster');
  chmodSync(file('kept', ''), 0o400);
  await expect(checkBackupFile(file('kept'), true)).rejects.toThrow('read-only');
});
