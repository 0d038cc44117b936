// Azure's preflight, what it settles, and the az login. Its API is a mock on loopback.
import * as fc from 'fast-check';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findAccounts, testConnection } from '../../../electron/engine/answers/account.ts';
import { platformChecks } from '../../../electron/engine/answers/checks.ts';
import type { Draft } from '../../../electron/engine/answers/draft.ts';
import { addFromEnvironment, variablesOf } from '../../../electron/engine/answers/environment.ts';
import { problemsOf, withoutBlanks } from '../../../electron/engine/answers/problems.ts';
import { settleAnswers } from '../../../electron/engine/answers/settle.ts';
import { account } from '../../../electron/engine/platforms/azure/account.ts';
import { azure } from '../../../electron/engine/platforms/azure/index.ts';
import { subnetRanges } from '../../../electron/engine/platforms/azure/network.ts';
import { serveLogin } from '../../../electron/engine/platforms/azure/token-server.ts';
import { planOf } from '../../../electron/engine/platforms/cloud/manifests.ts';
import { overlap, rangeProblem } from '../../../electron/engine/platforms/ranges.ts';
import type { Answers } from '../../../shared/common/answers.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import {
  ACCOUNT,
  azLogin,
  azureApi,
  CLIENT,
  CONTRIBUTOR,
  existingNetwork,
  loginEntry,
  quota,
  READER,
  size,
  SUBSCRIPTION,
  TENANT,
  TOKEN,
} from '../../support/clouds/azure-api.ts';
import { answersFor, proxyHere } from '../../support/clouds/provider-trial.ts';
import { TestHome } from '../../support/home.ts';

const home = new TestHome();
afterAll(() => home[Symbol.asyncDispose]());
const signal = new AbortController().signal;

const answersWith = (variables: object = {}, keys: Partial<Answers> = {}): Answers => ({
  ...answersFor('azure', { ...ACCOUNT, AZURE_CLIENT_SECRET: 'a secret', AZURE_LOCATION: 'westeurope', ...variables }),
  kubernetesVersion: 'v1.34.3',
  ...keys,
});
const withLogin = (variables: object = {}) =>
  answersWith({ CLUSTER_IDENTITY_TYPE: 'AzureCLI', AZURE_CLIENT_ID: '', AZURE_CLIENT_SECRET: '', ...variables });
const pool = (keys: object) => ({
  workers: 3,
  pools: [
    { name: 'web', size: 1 },
    { name: 'big', size: 2, ...keys },
  ],
});

const subscription = (setting?: Parameters<typeof azureApi>[0]) => proxyHere(azureApi(setting).respond);
const faultsOf = async (answers: Answers) =>
  (await account.checks!(withDefaults(withoutBlanks(answers), azure.info), signal, [])).filter(
    ({ status }) => status !== 'pass',
  );
const fault = (status: string, field: string, words: string) => ({
  status,
  field,
  detail: expect.stringContaining(words),
});

async function specsOf(answers: Answers, kind: string): Promise<any[]> {
  return (await azure.manifests(answers)).filter((object) => object.kind === kind).map(({ spec }) => spec);
}

function signedInTo(...options: [Parameters<typeof azLogin>[1]?]) {
  for (const [name, value] of Object.entries(azLogin(home, ...options))) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

describe('the checks', () => {
  const closed = (type: string, zones: string[] = []) => ({ restrictions: [{ type, restrictionInfo: { zones } }] });
  const sizes = [
    size('Standard_D2s_v5'),
    size('Standard_B1s', { cpus: 1 }),
    size('Standard_E8s_v5', { cpus: 8, ...closed('Zone', ['2']) }),
    size('Standard_M8ms', closed('Location')),
    size('Standard_A2_v2', { zones: [], LowPriorityCapable: 'False' }),
    size('Standard_D2ps_v5', { CpuArchitectureType: 'Arm64' }),
    size('Standard_D2s_v6', { HyperVGenerations: 'V2' }),
  ];

  test('all pass for an owner, and only read', async () => {
    const proxy = await subscription();
    const checks = await platformChecks(answersWith());
    expect(checks.map(({ id, status }) => `${id} ${status}`)).toEqual(
      [
        'account',
        ...['name', 'rights', 'identity', 'sizes', 'quota', 'image', 'network'].map((id) => `azure-${id}`),
      ].map((id) => `${id} pass`),
    );
    expect(proxy.requests.filter(({ url, method }) => url.host.startsWith('management') && method !== 'GET')).toEqual(
      [],
    );
  });

  test.each([
    [{ machineType: 'Standard_D2s_v9' }, 'machineType', 'has no VM size'],
    [{ machineType: 'standard_d2s_v5' }, 'machineType', 'It is written Standard_D2s_v5'],
    [{ machineType: 'Standard_B1s' }, 'machineType', 'too little'],
    [{ machineType: 'Standard_M8ms' }, 'machineType', 'may not use'],
    [{ machineType: 'Standard_A2_v2', spot: true }, 'machineType', 'no spot VMs'],
    [{ machineType: 'Standard_E8s_v5', zones: ['1', '2'] }, 'zones', 'in zone 2'],
    [{ machineType: 'Standard_D2ps_v5' }, 'machineType', 'The image is for x64'],
    [{ machineType: 'Standard_D2s_v6' }, 'machineType', 'generation V1'],
  ])('a pool with %j is blocked', async (keys, field, words) => {
    await subscription({ sizes });
    expect(await faultsOf(answersWith({}, pool(keys)))).toMatchObject([fault('block', `pools.1.${field}`, words)]);
  });

  test('machines go only into the zones that have their size', async () => {
    await subscription({ sizes });
    const answers = answersWith({ AZURE_CONTROL_PLANE_MACHINE_TYPE: 'Standard_E8s_v5' });
    const [{ failureDomains }] = await specsOf(await settleAnswers(answers, { signal }), 'AzureCluster');
    expect(Object.keys(failureDomains).filter((zone) => failureDomains[zone].controlPlane)).toEqual(['1', '3']);
    expect(await account.zones!(answers, { machineType: 'Standard_E8s_v5' } as any, signal)).toEqual(['1', '3']);
    expect(await faultsOf(answersWith({ AZURE_CONTROL_PLANE_MACHINE_TYPE: 'Standard_A2_v2' }))).toMatchObject([
      fault('block', 'variables.AZURE_CONTROL_PLANE_MACHINE_TYPE', 'in none of them'),
    ]);
  });

  test.each([
    [quota('standardEFamily', 20, 5), false, [fault('block', 'pools.1.machineType', 'needs 16, and 15 of 20')]],
    [quota('cores', 19), false, [fault('block', 'pools.1.machineType', 'needs 20')]],
    [quota('cores', 27), false, [fault('warn', 'pools.1.machineType', 'An upgrade needs room')]],
    [quota('cores', 6), true, []],
    [quota('lowPriorityCores', 3), true, [fault('block', 'pools.1.machineType', 'needs 16')]],
  ])('every pool counts towards %j, with spot %s', async (limit, spot, faults) => {
    await subscription({ sizes, quotas: [limit] });
    expect(await faultsOf(answersWith({}, pool({ machineType: 'Standard_E8s_v5', spot })))).toMatchObject(faults);
  });

  test('a version with no image in the region is blocked, with those that have one', async () => {
    await subscription({ versions: ['1.35.9', '1.35.10'] });
    expect(await faultsOf(answersWith())).toMatchObject([
      { status: 'block', fix: expect.stringContaining('v1.35.10, v1.35.9') },
    ]);
    expect(await account.imageVersions!(answersWith(), signal)).toEqual(['v1.35.10', 'v1.35.9']);
  });

  test('an image of your own must be there, in the region, of the version, and fit the disk', async () => {
    const versions = '/resourceGroups/images/providers/Microsoft.Compute/galleries/ours/images/node/versions';
    const image = (kubernetes_version: string, name: string) => ({
      tags: { kubernetes_version },
      properties: {
        publishingProfile: { targetRegions: [{ name }] },
        storageProfile: { osDiskImage: { sizeInGB: 64 } },
      },
    });
    await subscription({
      resources: {
        [`${versions}/0.1.0`]: image('1.34.3', 'West Europe'),
        [`${versions}/0.2.0`]: image('1.34.3', 'East US'),
        [`${versions}/0.3.0`]: image('1.33.1', 'West Europe'),
      },
    });
    const named = (version: string) => ({ AZURE_IMAGE_ID: `/subscriptions/${SUBSCRIPTION}${versions}/${version}` });
    const inPool = (version: string, keys = {}) =>
      faultsOf(answersWith({}, pool({ variables: named(version), ...keys })));
    const field = 'pools.1.variables.AZURE_IMAGE_ID';
    expect(await inPool('0.1.0')).toEqual([]);
    expect(await inPool('0.1.0', { diskGiB: 40 })).toMatchObject([fault('block', 'pools.1.diskGiB', '64 GiB')]);
    expect(await inPool('0.2.0')).toMatchObject([fault('block', field, 'is not in westeurope')]);
    expect(await inPool('0.3.0')).toMatchObject([fault('block', field, 'v1.33.1')]);
    expect(await inPool('0.4.0')).toMatchObject([fault('block', field, 'There is no image')]);
    expect(await account.imageVersions!(answersWith(named('0.3.0')), signal)).toEqual(['v1.33.1']);
  });

  test('a reader is blocked', async () => {
    await subscription({ roles: [READER] });
    expect((await faultsOf(answersWith()))[0]).toMatchObject({ id: 'azure-rights', status: 'block' });
  });

  test('a look that is refused only warns', async () => {
    await subscription({ refuses: ({ url }) => /skus|permissions/.test(url.pathname) });
    expect((await faultsOf(answersWith())).map(({ id, status }) => `${id} ${status}`)).toEqual(
      ['rights', 'identity', 'sizes', 'quota'].map((id) => `azure-${id} warn`),
    );
  });
});

describe('the machines’ identity', () => {
  async function identitiesOf(answers: Answers) {
    const settled = await settleAnswers(answers, { signal });
    expect(JSON.stringify(await specsOf(settled, 'KubeadmConfigTemplate'))).not.toContain('azure.json');
    const [controlPlane, ...workers] = (await specsOf(settled, 'AzureMachineTemplate')).map(
      ({ template }) => template.spec,
    );
    expect(new Set(workers.map(({ identity }) => identity))).toEqual(new Set([undefined]));
    return [settled.variables.AZURE_MACHINE_IDENTITY, controlPlane.identity];
  }

  test('is their own if any role of the sign-in may assign roles', async () => {
    const administrator = { actions: ['Microsoft.Authorization/roleAssignments/write'], notActions: [] };
    await subscription({ roles: [CONTRIBUTOR, administrator] });
    expect(await identitiesOf(answersWith())).toEqual(['SystemAssigned', 'SystemAssigned']);
  });

  test('is the client secret for a mere contributor, with a warning, and a login that has none is blocked', async () => {
    await subscription({ roles: [CONTRIBUTOR] });
    signedInTo();
    const field = 'variables.AZURE_MACHINE_IDENTITY';
    expect(await identitiesOf(answersWith())).toEqual(['ClientSecret', undefined]);
    expect(await faultsOf(answersWith())).toMatchObject([fault('warn', field, 'secret is copied')]);
    expect(await faultsOf(withLogin())).toMatchObject([fault('block', field, 'may not assign roles')]);
  });

  test('may be one of yours, which must exist', async () => {
    const path = '/resourceGroups/ids/providers/Microsoft.ManagedIdentity/userAssignedIdentities/mine';
    await subscription({ roles: [CONTRIBUTOR], resources: { [path]: {} } });
    const named = (USER_IDENTITY: string) => answersWith({ USER_IDENTITY, CI_RG: 'ids' });
    expect(await identitiesOf(named('mine'))).toEqual([undefined, 'UserAssigned']);
    expect(await faultsOf(named('mine'))).toEqual([]);
    expect(await faultsOf(named('other'))).toMatchObject([fault('block', 'variables.USER_IDENTITY', 'has no')]);
  });

  test('keeps a cluster whose control planes hold the secret from signing in without it', async () => {
    const answers = withLogin({ AZURE_MACHINE_IDENTITY: 'ClientSecret' });
    await expect(testConnection(answers, signal)).rejects.toThrow('so you must too');
  });
});

describe('the network', () => {
  const { resources, variables } = existingNetwork();
  const joining = (more = {}, keys = {}) =>
    answersWith({ ...variables, AZURE_MACHINE_IDENTITY: 'ClientSecret', ...more }, keys);

  test('a new one’s subnets lie within it and apart', async () => {
    const property = fc.asyncProperty(fc.nat(2 ** 24 - 1), fc.integer({ min: 8, max: 24 }), async (bits, prefix) => {
      const host = (bits >> (32 - prefix)) << (32 - prefix);
      const range = `10.${host >> 16}.${(host >> 8) & 255}.0/${prefix}`;
      const { controlPlanes, workers } = subnetRanges(range);
      for (const subnet of [controlPlanes, workers]) {
        expect(rangeProblem(subnet, { example: '', widest: prefix + 1, narrowest: 28 })).toBeUndefined();
        expect(overlap(subnet, range)).toBe(true);
      }
      expect(overlap(controlPlanes, workers)).toBe(false);
    });
    await fc.assert(property, { seed: 15 });
  });

  test('an existing one moves the pod network aside, and lends its security group', async () => {
    await subscription({ resources });
    expect(await faultsOf(joining())).toEqual([]);
    const settled = await settleAnswers(joining(), { signal });
    expect(settled.variables.POD_CIDR).toBe('10.244.0.0/16');
    const [{ networkSpec }] = await specsOf(settled, 'AzureCluster');
    expect(networkSpec.subnets).toMatchObject([{ name: 'all', role: 'cluster', securityGroup: { name: 'guard' } }]);
    expect((await planOf(azure, settled)).resources.map(({ what }) => what)).not.toContain('NAT gateway');
  });

  test.each([
    [{ AZURE_VNET_NAME: 'other' }, {}, 'variables.AZURE_VNET_NAME', 'has no network'],
    [{ AZURE_LOCATION: 'eastus' }, {}, 'variables.AZURE_LOCATION', 'is in westeurope'],
    [{ AZURE_NODE_SUBNET: 'other' }, {}, 'variables.AZURE_NODE_SUBNET', 'has no subnet'],
    [
      { AZURE_VNET_RESOURCE_GROUP: '', AZURE_RESOURCE_GROUP: 'nets' },
      { apiAllowedRanges: ['198.51.100.0/24'] },
      'apiAllowedRanges',
      'exists already',
    ],
  ])('with %j and %j an existing one is blocked', async (more, keys, field, words) => {
    await subscription({ resources });
    expect(await faultsOf(joining(more, keys))).toMatchObject([fault('block', field, words)]);
  });

  test.each([
    ['6000-7000', 0],
    ['*', 0],
    ['443', 1],
  ])('a security group that admits %s gives %i faults', async (ports, count) => {
    await subscription({ resources: existingNetwork(ports).resources });
    expect(await faultsOf(joining())).toHaveLength(count);
  });

  test.each([
    [answersWith({ AZURE_VNET_CIDR: '10.0.0.0/24' }, { workers: 123 }), 'variables.AZURE_VNET_CIDR'],
    [answersWith({ AZURE_VNET_CIDR: 'ten' }), 'variables.AZURE_VNET_CIDR'],
    [answersWith({ AZURE_VNET_RESOURCE_GROUP: 'nets' }), 'variables.AZURE_VNET_NAME'],
    [joining({ AZURE_RESOURCE_GROUP: '_nets' }), 'variables.AZURE_RESOURCE_GROUP'],
    [joining({}, { apiAllowedRanges: ['198.51.100.0/24'] }), 'apiAllowedRanges'],
    [withLogin(variables), 'variables.USER_IDENTITY'],
    [answersWith({}, { zones: ['westeurope-1'] }), 'zones.0'],
    [answersWith({}, { tags: { 'a/b': 'c' } }), 'tags.a/b'],
    [answersWith({}, { tags: { team: 'a', Team: 'b' } }), 'tags.Team'],
  ])('a wrong answer is refused without the account (%#)', async (answers, field) => {
    expect((await problemsOf(withoutBlanks(answers))).map((problem) => problem.field)).toEqual([field]);
  });
});

describe('the az login', () => {
  const OTHER = SUBSCRIPTION.replace('3', '4');
  const subscriptions = [
    loginEntry({ id: OTHER, name: 'Federal', isDefault: false, environmentName: 'AzureUSGovernment' }),
    loginEntry({ id: TENANT, isDefault: false }),
    loginEntry({ id: CLIENT, isDefault: false, state: 'Disabled' }),
    loginEntry(),
  ];

  async function taken(exported: object) {
    const draft: Draft = new Map();
    const env = { ...azLogin(home, { subscriptions }), HOME: home.folder, ...exported };
    await addFromEnvironment(draft, azure, azure.info.questions, env);
    return variablesOf(draft);
  }

  test('is taken only when nothing else says how to sign in', async () => {
    expect(await taken({})).toMatchObject({
      CLUSTER_IDENTITY_TYPE: 'AzureCLI',
      AZURE_TENANT_ID: TENANT,
      AZURE_SUBSCRIPTION_ID: SUBSCRIPTION,
    });
    expect(await taken({ AZURE_SUBSCRIPTION_ID: OTHER })).toMatchObject({
      AZURE_ENVIRONMENT: 'AzureUSGovernmentCloud',
    });
    expect(await taken({ AZURE_CLIENT_ID: CLIENT })).toEqual({ AZURE_CLIENT_ID: CLIENT });
    expect(await taken({ AZURE_TENANT_ID: OTHER })).toEqual({ AZURE_TENANT_ID: OTHER });
  });

  test('offers each subscription that can be used, the default first, whatever else the file holds', async () => {
    const property = fc.asyncProperty(fc.array(fc.jsonValue(), { maxLength: 3 }), async (junk) => {
      const env = { ...azLogin(home, { subscriptions: [...junk, ...subscriptions] }), HOME: home.folder };
      const found = await findAccounts('azure', env);
      expect(found.map(({ variables }) => variables.AZURE_SUBSCRIPTION_ID)).toEqual([SUBSCRIPTION, OTHER]);
    });
    await fc.assert(property, { seed: 15, numRuns: 20 });
  });

  test('gives the words of az when it has expired', async () => {
    signedInTo({ script: 'echo "WARNING: old" >&2; echo "ERROR: AADSTS700082: It has expired." >&2; exit 1' });
    await expect(testConnection(withLogin({ AZURE_SUBSCRIPTION_ID: OTHER }), signal)).rejects.toMatchObject({
      message: 'Cannot use your az login: AADSTS700082: It has expired.',
      remedy: expect.stringContaining(`az login --tenant ${TENANT}`),
    });
  });

  test('is served only to the holder of the password, and only until the run ends', async () => {
    signedInTo();
    const run = new AbortController();
    const { IDENTITY_ENDPOINT, IDENTITY_HEADER } = await serveLogin(withLogin(), run.signal);
    const ask = (password: string) => fetch(IDENTITY_ENDPOINT, { headers: { 'x-identity-header': password } });
    expect([(await ask('')).status, (await ask('0'.repeat(64))).status]).toEqual([401, 401]);
    expect(await (await ask(IDENTITY_HEADER)).json()).toMatchObject({
      access_token: TOKEN,
      expires_on: String(new Date(2099, 0, 2, 3, 4, 5).getTime() / 1000),
    });
    run.abort();
    await expect(ask(IDENTITY_HEADER)).rejects.toThrow('fetch failed');
  });
});
