import { generateKeyPairSync } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findAccounts, listChoices, testConnection } from '../../electron/engine/answers/account.ts';
import { platformChecks } from '../../electron/engine/answers/checks.ts';
import { problemsOf } from '../../electron/engine/answers/problems.ts';
import { planOf } from '../../electron/engine/platforms/cloud/manifests.ts';
import { deliveredBy } from '../support/clouds/delivered.ts';
import { readKey } from '../../electron/engine/platforms/gcp/key.ts';
import { platformNamed } from '../../electron/engine/platforms/index.ts';
import { TestHome } from '../support/home.ts';
import {
  answersFor,
  createUntilRefused,
  expectDeleted,
  expectHealthyBareSystem,
  formOf,
  homeBehind,
  hostsOf,
  isFromSlipway,
  NAME,
  podIn,
  proxyHere,
  verifiedToken,
} from '../support/clouds/provider-trial.ts';
import { type Recorded, type Reply, startRecordingProxy } from '../support/recording-proxy.ts';

const newKey = () => generateKeyPairSync('rsa', { modulusLength: 2048 });
const { privateKey, publicKey } = newKey();
const EMAIL = 'slipway@trial-project.iam.gserviceaccount.com';
const PEM = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
const KEY = {
  type: 'service_account',
  project_id: 'trial-project',
  private_key_id: '0123',
  private_key: PEM,
  client_email: EMAIL,
  token_uri: 'https://oauth2.googleapis.com/token',
};
const PROJECT = '/compute/v1/projects/trial-project';
const PLACE = { GCP_REGION: 'europe-west4', IMAGE_ID: 'projects/trial-project/global/images/node' };
const REFUSAL = 'Quota NETWORKS exceeded';
const NOT_FOUND: Reply = { status: 404, body: { error: { code: 404, message: 'The resource was not found' } } };
const signal = new AbortController().signal;
const pasted = (key: object = KEY) => ({ GCP_KEY_FORM: 'text', GCP_B64ENCODED_CREDENTIALS: JSON.stringify(key) });

/** Google's SDK may skip the exchange, and send a token that it signed itself. */
function isSignedIn({ headers }: Recorded) {
  const token = headers.authorization?.replace('Bearer ', '');
  return token === 'granted' || verifiedToken(token, publicKey)?.iss === EMAIL;
}

function google(more: Record<string, unknown> = {}) {
  const bodies: Record<string, unknown> = {
    '': { name: 'trial-project' },
    '/global/images/node': { name: 'node' },
    '/regions/europe-west4': { name: 'europe-west4', selfLink: 'regions/europe-west4' },
    '/zones': { items: [{ name: 'europe-west4-a' }] },
    ...more,
  };
  return (request: Recorded): Reply => {
    const { url, method } = request;
    if (url.href === KEY.token_uri) {
      return verifiedToken(formOf(request).assertion, publicKey)?.iss === EMAIL
        ? { body: { access_token: 'granted', token_type: 'Bearer', expires_in: 3600 } }
        : { status: 400, body: { error: 'invalid_grant', error_description: 'Invalid JWT Signature.' } };
    }
    if (!isSignedIn(request)) return { status: 401 };
    if (method === 'POST') return { status: 403, body: { error: { code: 403, message: REFUSAL } } };
    const body = bodies[url.pathname.replace(PROJECT, '') + (url.searchParams.get('pageToken') ?? '')];
    return body ? { body } : NOT_FOUND;
  };
}

describe('the account', () => {
  test('finds service account keys, and passes over other credentials', async () => {
    await using home = new TestHome();
    const named = home.file(
      'key.json',
      Buffer.from(`\uFEFF${JSON.stringify(KEY, null, 2).replaceAll('\n', '\r\n')}`, 'utf16le'),
    );
    mkdirSync(join(home.folder, '.gcp'));
    writeFileSync(join(home.folder, '.gcp/other.json'), JSON.stringify({ ...KEY, project_id: 'other-project' }));
    writeFileSync(join(home.folder, '.gcp/user.json'), JSON.stringify({ type: 'authorized_user' }));
    const found = await findAccounts('gcp', { HOME: home.folder, GOOGLE_APPLICATION_CREDENTIALS: named });
    expect(found.map(({ label, source, variables }) => [label, source, variables.GCP_PROJECT])).toEqual([
      [EMAIL, named, 'trial-project'],
      [EMAIL, join(home.folder, '.gcp/other.json'), 'other-project'],
    ]);
  });

  test('signs in with the key, and gives Google’s words for a wrong one', async () => {
    await proxyHere(google());
    expect(await testConnection(answersFor('gcp', pasted()), signal)).toEqual({
      status: 'connected',
      identity: `${EMAIL} in the project trial-project`,
    });
    const revoked = pasted({ ...KEY, private_key: newKey().privateKey.export({ type: 'pkcs8', format: 'pem' }) });
    await expect(testConnection(answersFor('gcp', revoked), signal)).rejects.toThrow('Invalid JWT Signature.');
  });

  test.each([
    [{ ...KEY, type: 'external_account' }, 'is not a service account’s key'],
    [{ ...KEY, token_uri: 'http://127.0.0.1:0/token' }, 'has no usable token_uri'],
    [{ ...KEY, private_key: PEM.slice(0, 300) }, 'has no usable private_key'],
  ])('refuses an unusable key before any call (%#)', async (key, words) => {
    const proxy = await proxyHere(google());
    await expect(testConnection(answersFor('gcp', pasted(key)), signal)).rejects.toThrow(words);
    expect(proxy.tunnels).toEqual([]);
  });

  test('refuses a key that is cut short anywhere, without quoting it', async () => {
    const text = JSON.stringify(KEY);
    const property = fc.asyncProperty(fc.nat(text.length - 1), fc.boolean(), async (length, encoded) => {
      const given = Buffer.from(text.slice(0, length)).toString(encoded ? 'base64' : 'utf8');
      await expect(readKey({ ...pasted(), GCP_B64ENCODED_CREDENTIALS: given })).rejects.toThrow(
        /^The key is not JSON\.$/,
      );
    });
    await fc.assert(property, { seed: 5 });
  });

  test('lists images over several pages', async () => {
    const pages = {
      '/global/images': { items: [{ name: 'one' }], nextPageToken: '2' },
      '/global/images2': { items: [{ name: 'two' }] },
    };
    await proxyHere(google(pages));
    const choices = await listChoices('IMAGE_ID', answersFor('gcp', pasted()), signal);
    expect(choices.map(({ value }) => value)).toEqual(
      ['one', 'two'].map((name) => `projects/trial-project/global/images/${name}`),
    );
  });

  test('blocks on a missing image, and warns of a network with no way out', async () => {
    await proxyHere(google({ '/global/networks/default': { name: 'default' }, '/regions/europe-west4/routers': {} }));
    const variables = { ...pasted(), ...PLACE, IMAGE_ID: 'global/images/gone', GCP_NETWORK_NAME: 'default' };
    const checks = await platformChecks(answersFor('gcp', variables));
    expect(Object.fromEntries(checks.map(({ id, status }) => [id, status]))).toEqual({
      account: 'pass',
      'gcp-name': 'pass',
      image: 'block',
      network: 'warn',
    });
  });
});

test('wrong answers are reported together, each at its field', async () => {
  const wrong = {
    GCP_PROJECT: 'My "Project"',
    GCP_REGION: 'europe-west4-a',
    IMAGE_ID: 'ubuntu',
    GCP_NETWORK_NAME: "it's: #1",
  };
  const problems = await problemsOf(answersFor('gcp', { ...pasted(), ...wrong }));
  expect(problems.map(({ field }) => field)).toEqual(Object.keys(wrong).map((name) => `variables.${name}`));
});

test('the plan names the controller manager that is delivered', async () => {
  const answers = answersFor('gcp', { ...pasted(), ...PLACE });
  const version = (await planOf(platformNamed(answers.platform), answers)).addons.at(-1)?.split(' ').at(-1);
  expect(JSON.stringify(await deliveredBy(platformNamed('gcp'), answers))).toContain(
    `/cloud-controller-manager:${version}`,
  );
});

test('a bare system becomes healthy, on loopback alone', () => expectHealthyBareSystem('gcp', { gcp: 'GCPCluster' }));

test('a second cluster of the name is refused, even with --yes, before anything is made', async () => {
  const network = { name: NAME, description: `capg-cluster-${NAME}` };
  await using proxy = await startRecordingProxy(google({ [`/global/networks/${NAME}`]: network }));
  await using home = homeBehind(proxy, { ...PLACE, GCP_B64ENCODED_CREDENTIALS: JSON.stringify(KEY) });
  const { result } = await home.run('--json', 'cluster', 'create', NAME, '--platform', 'gcp', '--yes');
  expect([result.error.message, home.clusterNames()]).toEqual([expect.stringContaining('another cluster named'), []]);
});

test('with upstream’s variables, the controller calls Google with the key', async () => {
  await using proxy = await startRecordingProxy(google());
  await using home = homeBehind(proxy, {
    ...PLACE,
    GCP_B64ENCODED_CREDENTIALS: Buffer.from(JSON.stringify(KEY)).toString('base64'),
    GCP_PROJECT: 'trial-project',
    GCP_NETWORK_NAME: 'own-network',
    GCP_CONTROL_PLANE_MACHINE_TYPE: 'n2-standard-2',
    GCP_NODE_MACHINE_TYPE: 'n2-standard-4',
    POD_CIDR: '172.20.0.0/16',
  });
  const secrets = [PEM.split('\n')[12]];
  await createUntilRefused(
    { home, platform: 'gcp', machineKind: 'GCPMachine', secrets, refusal: REFUSAL },
    ({ addons }) => {
      expect(podIn(addons, 'cloud-controller-manager').containers[0].command).toContain('--cluster-cidr=172.20.0.0/16');
    },
  );

  const calls = proxy.requests.filter(
    (request) => !isFromSlipway(request) && request.url.host === 'compute.googleapis.com',
  );
  expect(calls.filter((call) => !isSignedIn(call))).toEqual([]);
  const insert = calls.find(({ method }) => method === 'POST')!;
  expect(insert.url.pathname).toBe(`${PROJECT}/global/networks`);
  expect(JSON.parse(insert.body)).toMatchObject({ name: 'own-network', description: `capg-cluster-${NAME}` });

  delete home.env.GCP_B64ENCODED_CREDENTIALS;
  await expectDeleted(home);
  expect(hostsOf(proxy)).toEqual(['compute.googleapis.com', 'oauth2.googleapis.com']);
});
