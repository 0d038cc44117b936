import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findAccounts, listChoices, testConnection } from '../../electron/engine/answers/account.ts';
import { problemsOf } from '../../electron/engine/answers/problems.ts';
import { TestHome } from '../support/home.ts';
import { everyKeyFile } from '../support/clouds/every-key.ts';
import { ACCOUNT_ID, API_KEY, iam, TOKEN } from '../support/clouds/ibm-iam.ts';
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
  proxyHere,
} from '../support/clouds/provider-trial.ts';
import { type Recorded, type Reply, startRecordingProxy } from '../support/recording-proxy.ts';

const GROUP = '4f000000000000000000000000000e10';
const REFUSAL = 'Creating a new VPC will put the user over quota';
const ACCOUNT = { IBMCLOUD_API_KEY: API_KEY };
const PLACE = {
  IBMACCOUNT_ID: ACCOUNT_ID,
  IBMVPC_REGION: 'eu-de',
  IBMVPC_RESOURCEGROUP: GROUP,
  IBMVPC_IMAGE_NAME: 'node',
};
const signal = new AbortController().signal;

const LISTS: Record<string, object> = {
  'resource-controller.cloud.ibm.com/v2/resource_groups': { resources: [{ id: GROUP, name: 'Default' }] },
  'eu-de.iaas.cloud.ibm.com/v1/images': { images: [{ name: 'node' }, { name: 'other' }] },
  'eu-de.iaas.cloud.ibm.com/v1/keys': { keys: [{ name: 'mine' }] },
  'eu-de.iaas.cloud.ibm.com/v1/vpcs': { vpcs: [] },
  'eu-de.iaas.cloud.ibm.com/v1/subnets': { subnets: [] },
  'eu-de.iaas.cloud.ibm.com/v1/instances': { instances: [], total_count: 0 },
  'eu-de.iaas.cloud.ibm.com/v1/load_balancers': { load_balancers: [] },
  'eu-de.iaas.cloud.ibm.com/v1/instance/profiles/bx2-2x8': { vcpu_count: { value: 2 }, memory: { value: 8 } },
  'eu-de.iaas.cloud.ibm.com/v1/instance/profiles/bx2-4x16': { vcpu_count: { value: 4 }, memory: { value: 16 } },
};

function ibm(request: Recorded): Reply | undefined {
  const { url, method, headers } = request;
  if (headers.authorization !== `Bearer ${TOKEN}`) return iam(request);
  if (method === 'POST') return { status: 400, body: { errors: [{ code: 'over_quota', message: REFUSAL }] } };
  const body = LISTS[url.host + url.pathname];
  return body && { body };
}

describe('the account', () => {
  test('finds each key once, in variables and in files', async () => {
    await using home = new TestHome();
    writeFileSync(
      join(home.folder, 'ibm-credentials.env'),
      '\uFEFF# mine\r\nIBMCLOUD_AUTH_TYPE=iam\r\nIBMCLOUD_APIKEY=third\r\n',
    );
    const found = await findAccounts('ibmcloud', {
      HOME: home.folder,
      IC_API_KEY: 'first',
      BASE64_API_KEY: btoa('first'),
      IBM_CREDENTIALS_FILE: home.file('apikey.json', JSON.stringify({ name: 'mine', apikey: 'second' })),
    });
    expect(found.map(({ variables }) => variables.IBMCLOUD_API_KEY)).toEqual(['first', 'second', 'third']);
  });

  test('signs in with one call, and gives IBM’s words for a wrong key', async () => {
    const proxy = await proxyHere(ibm);
    expect(await testConnection(answersFor('ibmcloud', ACCOUNT), signal)).toEqual({
      status: 'connected',
      identity: `ServiceId-trial in the account ${ACCOUNT_ID}`,
    });
    expect(proxy.requests).toHaveLength(1);
    await expect(testConnection(answersFor('ibmcloud', { IBMCLOUD_API_KEY: 'revoked-key' }), signal)).rejects.toThrow(
      'Provided API key could not be found.',
    );
  });

  test.each(Object.entries({ ...PLACE, IBMVPC_SSHKEY_NAME: 'mine' }).filter(([name]) => name !== 'IBMVPC_REGION'))(
    'lists %s',
    async (variable, value) => {
      await proxyHere(ibm);
      const answers = answersFor('ibmcloud', { ...ACCOUNT, IBMVPC_REGION: 'eu-de' });
      expect((await listChoices(variable, answers, signal))[0]).toMatchObject({ value });
    },
  );

  test('a mistyped region is not made into a host name', async () => {
    const proxy = await proxyHere(ibm);
    const answers = answersFor('ibmcloud', { ...ACCOUNT, IBMVPC_REGION: 'eu-de.example.test/' });
    expect(await listChoices('IBMVPC_IMAGE_NAME', answers, signal)).toEqual([]);
    expect(hostsOf(proxy)).toEqual(['iam.cloud.ibm.com']);
  });

  test('another account’s key stops a create before anything is made', async () => {
    await using proxy = await startRecordingProxy(ibm);
    await using home = homeBehind(proxy, { ...ACCOUNT, ...PLACE, IBMACCOUNT_ID: GROUP });
    const { result } = await home.run('--json', 'cluster', 'create', NAME, '--platform', 'ibmcloud');
    expect(result.error.message).toContain(`belongs to the account ${ACCOUNT_ID}`);
    expect(home.clusterNames()).toEqual([]);
  });

  test('a VPC that is already there is not taken over', async () => {
    await using proxy = await startRecordingProxy((request) =>
      request.url.pathname === '/v1/vpcs' ? { body: { vpcs: [{ name: 'shared' }] } } : ibm(request),
    );
    await using home = homeBehind(proxy, { ...ACCOUNT, ...PLACE, IBMVPC_NAME: 'shared' });
    const { result } = await home.run('--json', 'cluster', 'create', NAME, '--platform', 'ibmcloud');
    expect(result.error.message).toContain('already has a VPC called shared');
    expect(home.clusterNames()).toEqual([]);
  });
});

test('wrong answers are reported together, each at its field', async () => {
  const wrong = { IBMVPC_RESOURCEGROUP: 'Default', IBMVPC_NAME: "it's: #1", IBMVPC_ZONE: 'us-south-1' };
  const problems = await problemsOf(answersFor('ibmcloud', { ...ACCOUNT, ...PLACE, ...wrong }));
  expect(problems.map(({ field }) => field)).toEqual(Object.keys(wrong).map((name) => `variables.${name}`));
});

test('a bare system becomes healthy, on loopback alone', () =>
  expectHealthyBareSystem('ibmcloud', { ibmcloud: 'IBMVPCCluster' }));

test('with upstream’s variables, the controller calls IBM Cloud with the key', async () => {
  await using proxy = await startRecordingProxy(ibm);
  await using home = homeBehind(proxy, {
    ...PLACE,
    BASE64_API_KEY: btoa(API_KEY),
    IBMVPC_ZONE: 'eu-de-2',
    IBMVPC_NAME: 'own-vpc',
    IBMVPC_PROFILE: 'bx2-2x8',
    IBMVPC_SSHKEY_NAME: 'mine',
    IBMVPC_RESOURCEGROUP_NAME: `it's: #1 "a"`,
  });
  const trial = { home, platform: 'ibmcloud', machineKind: 'IBMVPCMachine', secrets: [API_KEY], refusal: REFUSAL };
  await createUntilRefused(trial, ({ addons }) => {
    const dataOf = (name: string) => addons.find(({ metadata }) => metadata.name === name).data;
    expect(atob(dataOf('ibm-cloud-credential').ibmcloud_api_key)).toBe(API_KEY);
    expect(dataOf('ibm-cloud-config')['ibm.conf'].split('\n')).toEqual(
      expect.arrayContaining([
        `accountID = ${ACCOUNT_ID}`,
        'g2VpcName = own-vpc',
        `g2ResourceGroupName = "it's: #1 \\"a\\""`,
      ]),
    );
  });

  const calls = proxy.requests.filter((request) => !isFromSlipway(request));
  expect(formOf(calls[0])).toMatchObject({ apikey: API_KEY });
  const insert = calls.find(({ method, url }) => method === 'POST' && url.pathname === '/v1/vpcs')!;
  expect(JSON.parse(insert.body)).toEqual({ name: 'own-vpc', resource_group: { id: GROUP } });

  delete home.env.BASE64_API_KEY;
  await expectDeleted(home);
  expect(hostsOf(proxy)).toEqual(['eu-de.iaas.cloud.ibm.com', 'iam.cloud.ibm.com']);
});

test('the CRDs and webhooks accept a file with every key', async () => {
  await using proxy = await startRecordingProxy(ibm);
  await using home = homeBehind(proxy, ACCOUNT);
  const file = await everyKeyFile(home, 'ibmcloud', {
    name: NAME,
    pools: [
      { name: 'web', size: 2, labels: { tier: 'web' }, taints: ['dedicated=web:NoSchedule'] },
      { name: 'batch', size: 1, machineType: 'bx2-4x16', diskGiB: 80, variables: { IBMVPC_IMAGE_NAME: 'other' } },
    ],
    variables: { ...PLACE, IBMVPC_PROFILE: 'bx2-2x8' },
  });
  const trial = {
    home,
    platform: 'ibmcloud',
    file,
    machineKind: 'IBMVPCMachine',
    secrets: [API_KEY],
    refusal: REFUSAL,
  };
  await createUntilRefused(trial, async ({ kubectl }) => {
    const { items } = await kubectl.json('get', 'ibmvpcmachinetemplate', `${NAME}-web`, `${NAME}-batch`);
    expect(items.map(({ spec }: any) => spec.template.spec)).toMatchObject([
      { profile: 'bx2-2x8', bootVolume: { sizeGiB: 20 }, image: { name: 'node' } },
      { profile: 'bx2-4x16', bootVolume: { sizeGiB: 80 }, image: { name: 'other' } },
    ]);
  });
  await expectDeleted(home);
});
