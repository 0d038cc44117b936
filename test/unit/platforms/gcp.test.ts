// Google Cloud's sign-in, preflight and default template. Its API is a stub on loopback.
import { generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findAccounts, listChoices, testConnection } from '../../../electron/engine/answers/account.ts';
import { imageChecks, platformChecks } from '../../../electron/engine/answers/checks.ts';
import { problemsOf } from '../../../electron/engine/answers/problems.ts';
import { versionIn } from '../../../electron/engine/platforms/cloud/image-check.ts';
import { planOf } from '../../../electron/engine/platforms/cloud/manifests.ts';
import { account } from '../../../electron/engine/platforms/gcp/account.ts';
import { readCredentials } from '../../../electron/engine/platforms/gcp/credentials.ts';
import { currentProject } from '../../../electron/engine/platforms/gcp/gcloud.ts';
import { provider } from '../../../electron/engine/platforms/gcp/provider.ts';
import { platformNamed } from '../../../electron/engine/platforms/index.ts';
import type { Answers } from '../../../shared/common/answers.ts';
import { MASK } from '../../../shared/common/masking.ts';
import {
  EMAIL,
  google,
  impersonating,
  KEY,
  LOGIN,
  machineType,
  NODES,
  pasted,
  PEM,
  PLACE,
  PROJECT,
  region,
  WORKERS,
  ZONES,
  gcp,
  pool,
} from '../../support/clouds/google.ts';
import { writeUserFiles } from '../../support/clouds/own-readers.ts';
import { answersFor, proxyHere } from '../../support/clouds/provider-trial.ts';
import { TestHome } from '../../support/home.ts';

const signal = new AbortController().signal;

function userFiles(files: Record<string, string>) {
  const home = new TestHome();
  onTestFinished(() => home[Symbol.asyncDispose]());
  return writeUserFiles(home.folder, files);
}

function loggedIn(login: object) {
  vi.stubEnv('CLOUDSDK_CONFIG', userFiles({ 'application_default_credentials.json': JSON.stringify(login) }));
  onTestFinished(() => void vi.unstubAllEnvs());
  return answersFor('gcp', { GCP_KEY_FORM: 'gcloud', GCP_PROJECT: 'trial-project', ...PLACE });
}

describe('signing in', () => {
  test('finds keys and the login, and passes over other credentials', async () => {
    const HOME = userFiles({
      'key.json': `\uFEFF${JSON.stringify(KEY, null, 2).replaceAll('\n', '\r\n')}`,
      '.config/gcloud/application_default_credentials.json': JSON.stringify(LOGIN),
      '.config/gcloud/active_config': 'work\n',
      '.config/gcloud/configurations/config_work': '[billing]\nproject = wrong\n[core]\nproject = work-project\n',
      '.gcp/other.json': JSON.stringify({ ...KEY, project_id: 'other-project' }),
      '.gcp/federated.json': JSON.stringify({ type: 'external_account' }),
    });
    const found = await findAccounts('gcp', { HOME, GOOGLE_APPLICATION_CREDENTIALS: join(HOME, 'key.json') });
    expect(found.map(({ label, variables }) => [label, variables.GCP_KEY_FORM, variables.GCP_PROJECT])).toEqual([
      [EMAIL, 'file', 'trial-project'],
      ['Your gcloud login', 'gcloud', 'work-project'],
      [EMAIL, 'file', 'other-project'],
    ]);
  });

  test('only the project of the core section counts, wherever it stands', async () => {
    const lines = ['[billing]\nproject = wrong', '[compute]\nregion = x', '[auth]\n# project = wrong'];
    const core = fc.shuffledSubarray(['account = a@b', 'project_id = wrong', '; project = wrong', 'project=right'], {
      minLength: 4,
    });
    const property = fc.asyncProperty(fc.shuffledSubarray(lines), core, fc.nat(3), async (others, own, at) => {
      const text = others.toSpliced(at, 0, ['[core]', ...own].join('\r\n')).join('\n\n');
      const CLOUDSDK_CONFIG = userFiles({ 'configurations/config_default': text });
      expect(await currentProject({ CLOUDSDK_CONFIG })).toBe('right');
    });
    await fc.assert(property, { seed: 3, numRuns: 15 });
  });

  test('gives Google’s words for a wrong key', async () => {
    await proxyHere(google());
    expect(await testConnection(gcp(), signal)).toEqual({
      status: 'connected',
      identity: `${EMAIL} in the project trial-project`,
    });
    const private_key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
      type: 'pkcs8',
      format: 'pem',
    });
    await expect(testConnection(gcp(pasted({ ...KEY, private_key })), signal)).rejects.toThrow(
      'Invalid JWT Signature.',
    );
  });

  test('a login that has expired says how to renew it, without showing it, also at the start of a later run', async () => {
    await proxyHere(google());
    const answers = loggedIn({ ...LOGIN, refresh_token: '1//0a-token-that-has-expired' });
    const remedy = expect.stringContaining('gcloud auth application-default login');
    await expect(testConnection(answers, signal)).rejects.toMatchObject({
      message: expect.stringContaining(`Token ${MASK} has been expired`),
      remedy,
    });
    await expect(provider.refresh!(undefined as any, answers, signal)).rejects.toMatchObject({ remedy });
  });

  test.each([
    [{ ...KEY, type: 'external_account' }, 'is for workload identity federation'],
    [[KEY], 'is neither a service account’s key nor a gcloud login'],
    [{ ...KEY, token_uri: 'http://127.0.0.1:0/token' }, 'has no usable token_uri'],
    [{ ...KEY, private_key: PEM.slice(0, 300) }, 'has no usable private_key'],
    [impersonating({ type: 'external_account' }), 'has no usable source_credentials.type'],
    [LOGIN, 'name no project'],
  ])('refuses unusable credentials before any call (%#)', async (key, words) => {
    const proxy = await proxyHere(google());
    await expect(testConnection(gcp(pasted(key)), signal)).rejects.toThrow(words);
    expect(proxy.tunnels).toEqual([]);
  });

  test('refuses a key that is cut short anywhere, without quoting it', async () => {
    const text = JSON.stringify(KEY);
    const property = fc.asyncProperty(fc.nat(text.length - 1), fc.boolean(), async (length, encoded) => {
      const given = Buffer.from(text.slice(0, length)).toString(encoded ? 'base64' : 'utf8');
      await expect(readCredentials({ ...pasted(), GCP_B64ENCODED_CREDENTIALS: given })).rejects.toThrow(
        /^The key is not JSON\.$/,
      );
    });
    await fc.assert(property, { seed: 5 });
  });

  test('a person’s login goes into no template and no other manager, while a key does', async () => {
    for (const login of [LOGIN, impersonating(LOGIN)]) {
      const answers = loggedIn(login);
      expect(await provider.derivedVariables(answers)).toEqual({ GCP_PROJECT: 'trial-project' });
      await expect(provider.movedSignIn!(answers, true)).rejects.toThrow('a person’s gcloud login');
    }
    const { variables } = await provider.movedSignIn!(gcp(), true);
    expect(JSON.parse(atob(variables.GCP_B64ENCODED_CREDENTIALS))).toEqual(KEY);
  });

  test('GKE is refused without a key', async () => {
    await proxyHere(google());
    const objects = [{ apiVersion: 'v1', kind: 'GCPManagedControlPlane', metadata: { name: 'trial' } }];
    const checksOf = (answers: Answers) => account.checks!({ ...answers, template: 'gke.yaml' }, signal, objects);
    expect([await checksOf(loggedIn(LOGIN)), await checksOf(gcp())]).toMatchObject([[{ status: 'block' }], []]);
  });
});

test('lists the images that can be used, over several pages', async () => {
  await proxyHere(
    google({
      [`${PROJECT}/global/images`]: {
        items: [{ name: 'one' }, { name: 'old', deprecated: { state: 'OBSOLETE' } }],
        nextPageToken: '2',
      },
      [`${PROJECT}/global/images2`]: { items: [{ name: 'two' }] },
    }),
  );
  const choices = await listChoices('IMAGE_ID', gcp(), signal);
  expect(choices.map(({ value }) => value)).toEqual(['one', 'two'].map((name) => `${PROJECT}/global/images/${name}`));
});

test('the image gives the version, and a machine type its zones', async () => {
  await proxyHere(google(machineType('c4-standard-4', { guestCpus: 4, memoryMb: 15_360 }, ZONES.slice(1))));
  expect(await account.imageVersions!(gcp(), signal)).toEqual(['v1.34.3']);
  expect(await account.zones!(gcp(), { machineType: 'c4-standard-4' } as any, signal)).toEqual(ZONES.slice(1));
  expect(await imageChecks(gcp({}, { kubernetesVersion: 'v1.35.0' }), [], signal)).toMatchObject([
    { status: 'block', field: 'variables.IMAGE_ID' },
  ]);
});

test('a version is read from the names that image-builder and IBM give', async () => {
  const forms = [
    (dotted: string) => `cluster-api-ubuntu-2404-v${dotted.replaceAll('.', '-')}-1778144615`,
    (dotted: string) => `capibm-powervs-centos-streams10-${dotted.replaceAll('.', '-')}-150500-1-1`,
    (dotted: string) => `ubuntu-2404-kube-v${dotted}`,
  ];
  const property = fc.property(
    fc.constantFrom(...forms),
    fc.integer({ min: 30, max: 40 }),
    fc.nat(20),
    (form, minor, patch) => {
      expect(versionIn(form(`1.${minor}.${patch}`))).toBe(`v1.${minor}.${patch}`);
    },
  );
  await fc.assert(property, { seed: 1 });
  expect(['kube-v1-34', 'kube-v1-34-1778144615', 'node-2021-22-03'].map(versionIn)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('the preflight reports each fault of a pool at its field', async () => {
  await proxyHere(google(region([{ metric: 'SSD_TOTAL_GB', limit: 500 }])));
  const variables = { IMAGE_ID: 'global/images/gone', GCP_NODE_SERVICE_ACCOUNT: `x${NODES}` };
  const checks = await platformChecks(gcp({}, pool({ machineType: 'e2-huge', diskGiB: 200, variables })));
  expect(
    Object.fromEntries(checks.map(({ id, status, field }) => [id, status === 'block' ? field : status])),
  ).toStrictEqual({
    account: 'pass',
    'gcp-name': 'pass',
    'gcp-machine-types': 'pools.1.machineType',
    image: 'pools.1.variables.IMAGE_ID',
    network: 'pass',
    'gcp-quota': undefined,
    'gcp-rights': 'pass',
    'gcp-service-accounts': 'pools.1.variables.GCP_NODE_SERVICE_ACCOUNT',
    'gcp-control-plane-rights': 'warn',
  });
});

test('wrong answers are reported together, each at its field', async () => {
  const fieldsOf = async (answers: Answers) => (await problemsOf(answers)).map(({ field }) => field).toSorted();
  const wrong = {
    GCP_NETWORK_NAME: "it's: #1",
    GCP_NODE_SERVICE_ACCOUNT: 'me@example.com',
    GCP_PROJECT: 'My "Project"',
    GCP_REGION: 'europe-west4-a',
    IMAGE_ID: 'ubuntu',
  };
  expect(await fieldsOf(gcp(wrong))).toEqual(Object.keys(wrong).map((name) => `variables.${name}`));
  const keys = {
    ...pool({ zones: ['us-east1-b'], diskGiB: 5 }),
    tags: { Team: 'a', 'capg-role': 'a', ok: 'No', équipe: '' },
    apiAllowedRanges: ['203.0.113.0/24'],
    name: 'a'.repeat(39),
  };
  expect(await fieldsOf(gcp({ GCP_NETWORK_PROJECT: 'host-project' }, keys))).toEqual([
    'apiAllowedRanges',
    'name',
    'pools.1.diskGiB',
    'pools.1.zones.0',
    'tags.Team',
    'tags.capg-role',
    'tags.ok',
    'variables.GCP_NETWORK_NAME',
    'variables.GCP_SUBNET_NAME',
  ]);
});

test('only control planes have rights in Google Cloud, until a pool is given an account', async () => {
  const own = {
    machineType: 'c4-standard-4',
    diskGiB: 80,
    spot: true,
    variables: { GCP_NODE_SERVICE_ACCOUNT: WORKERS },
  };
  const answers = gcp({ GCP_CONTROL_PLANE_SERVICE_ACCOUNT: NODES }, pool(own));
  const objects: any[] = await platformNamed('gcp').manifests(answers);
  const machines = objects.filter(({ kind }) => kind === 'GCPMachineTemplate').map(({ spec }) => spec.template.spec);
  const scopes = ['https://www.googleapis.com/auth/cloud-platform'];
  expect(machines.map(({ serviceAccounts }) => serviceAccounts)).toEqual([
    { email: NODES, scopes },
    { email: NODES },
    { email: WORKERS, scopes },
  ]);
  expect(machines[2]).toMatchObject({
    rootDeviceSize: 80,
    rootDeviceType: 'hyperdisk-balanced',
    provisioningModel: 'Spot',
  });
  expect((await planOf(platformNamed('gcp'), answers)).resources).toContainEqual(
    expect.objectContaining({
      count: 2,
      detail: 'c4-standard-4 in europe-west4, with a 80 GB hyperdisk-balanced boot disk, spot',
    }),
  );
});
