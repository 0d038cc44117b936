import { expect, test } from 'vitest';
import { listChoices } from '../../electron/engine/answers/account.ts';
import { problemsOf } from '../../electron/engine/answers/problems.ts';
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

const WORKSPACE = '3229a94c-0000-4212-bf60-6202b6fd0a07';
const REFUSAL = 'You do not have the required permissions on this workspace';
const VARIABLES = {
  IBMCLOUD_API_KEY: API_KEY,
  IBMACCOUNT_ID: ACCOUNT_ID,
  IBMPOWERVS_SERVICE_INSTANCE_ID: WORKSPACE,
  IBMPOWERVS_ZONE: 'osa21',
  IBMPOWERVS_IMAGE_NAME: '0123',
  IBMPOWERVS_NETWORK_NAME: "it's: #1",
  IBMPOWERVS_VIP: '192.168.167.6',
  // Core calls this address, so it is one of ours.
  IBMPOWERVS_VIP_EXTERNAL: '127.0.0.86',
};
const signal = new AbortController().signal;

const WORKSPACES = [
  { guid: ACCOUNT_ID, name: 'Other', region_id: 'dal10', state: 'active' },
  { guid: WORKSPACE, name: 'Osaka', region_id: 'osa21', state: 'active' },
];

function ibm(request: Recorded): Reply | undefined {
  const { url, headers } = request;
  if (headers.authorization !== `Bearer ${TOKEN}`) return iam(request);
  if (url.pathname === '/v2/resource_instances') {
    const wanted = url.searchParams.get('guid');
    return { body: { resources: WORKSPACES.filter(({ guid }) => !wanted || guid === wanted) } };
  }
  if (url.pathname.endsWith('/pvm-instances')) return { body: { pvmInstances: [] } };
  return { status: 403, body: { description: REFUSAL } };
}

test('lists the workspaces, and the chosen one’s data center', async () => {
  await proxyHere(ibm);
  const answers = answersFor('powervs', VARIABLES);
  expect(await listChoices('IBMPOWERVS_SERVICE_INSTANCE_ID', answers, signal)).toMatchObject([
    { label: 'Other' },
    { label: 'Osaka', value: WORKSPACE },
  ]);
  expect(await listChoices('IBMPOWERVS_ZONE', answers, signal)).toMatchObject([{ value: 'osa21' }]);
});

test('wrong answers are reported together, each at its field', async () => {
  const wrong = {
    IBMPOWERVS_SERVICE_INSTANCE_ID: 'Osaka',
    IBMPOWERVS_VIP: '192.168.167.6/29',
    IBMPOWERVS_CONTROL_PLANE_PROCESSORS: '0.3',
    IBMPOWERVS_COMPUTE_PROCESSORS: '0.5',
  };
  const problems = await problemsOf(
    answersFor('powervs', { ...VARIABLES, ...wrong, IBMPOWERVS_COMPUTE_PROCTYPE: 'Dedicated' }),
  );
  expect(problems.map(({ field }) => field)).toEqual(Object.keys(wrong).map((name) => `variables.${name}`));
});

test('a bare system becomes healthy, on loopback alone', () =>
  expectHealthyBareSystem('powervs', { ibmcloud: 'IBMPowerVSMachine' }));

test('the controller calls IBM Cloud with the key', async () => {
  await using proxy = await startRecordingProxy(ibm);
  await using home = homeBehind(proxy, VARIABLES);
  const trial = { home, platform: 'powervs', machineKind: 'IBMPowerVSMachine', secrets: [API_KEY], refusal: REFUSAL };
  await createUntilRefused(trial, async ({ kubectl, addons }) => {
    const settings = addons.find(({ metadata }) => metadata.name === 'ibmpowervs-cloud-config').data['ibmpowervs.conf'];
    expect(settings).toContain(`powerVSCloudInstanceID = ${WORKSPACE}\npowerVSRegion = osa\npowerVSZone = osa21`);
    const machines = await kubectl.json('get', 'ibmpowervsmachinetemplate', `${NAME}-md-0`);
    expect(machines.spec.template.spec).toMatchObject({ image: { name: '0123' }, network: { name: "it's: #1" } });
    const controlPlane = await kubectl.json('get', 'kubeadmcontrolplane', `${NAME}-control-plane`);
    expect(controlPlane.spec.kubeadmConfigSpec.files[0].content).toMatch(/name: address\s+value: 192\.168\.167\.6\n/);
    expect(JSON.stringify([controlPlane.spec, addons.filter(({ kind }) => kind === 'ConfigMap')])).not.toContain('${');
  });

  const calls = proxy.requests.filter((request) => !isFromSlipway(request));
  expect(formOf(calls[0])).toMatchObject({ apikey: API_KEY });
  expect(calls.find(({ url }) => url.pathname.endsWith(`/${WORKSPACE}/images`))?.headers.authorization).toBe(
    `Bearer ${TOKEN}`,
  );
  expect(hostsOf(proxy)).toEqual([
    'iam.cloud.ibm.com',
    'osa.power-iaas.cloud.ibm.com',
    'resource-controller.cloud.ibm.com',
  ]);
  await expectDeleted(home);
});

test('the CRDs and webhooks accept a file with every key', async () => {
  await using proxy = await startRecordingProxy(ibm);
  const { IBMCLOUD_API_KEY, ...variables } = VARIABLES;
  await using home = homeBehind(proxy, { IBMCLOUD_API_KEY });
  const own = {
    IBMPOWERVS_COMPUTE_PROCESSORS: '2',
    IBMPOWERVS_COMPUTE_MEMORY: '16',
    IBMPOWERVS_COMPUTE_PROCTYPE: 'Dedicated',
    IBMPOWERVS_IMAGE_NAME: 'other',
  };
  const file = await everyKeyFile(home, 'powervs', {
    name: NAME,
    pools: [
      { name: 'web', size: 2, labels: { tier: 'web' }, taints: ['dedicated=web:NoSchedule'] },
      { name: 'batch', size: 1, machineType: 's1022', variables: own },
    ],
    variables,
  });
  const trial = {
    home,
    platform: 'powervs',
    file,
    machineKind: 'IBMPowerVSMachine',
    secrets: [API_KEY],
    refusal: REFUSAL,
  };
  await createUntilRefused(trial, async ({ kubectl }) => {
    const { spec } = await kubectl.json('get', 'ibmpowervsmachinetemplate', `${NAME}-batch`);
    expect(spec.template.spec).toMatchObject({
      systemType: 's1022',
      processorType: 'Dedicated',
      processors: '2',
      memoryGiB: 16,
      image: { name: 'other' },
    });
  });
  await expectDeleted(home);
});
