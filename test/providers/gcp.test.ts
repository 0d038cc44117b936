import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planOf } from '../../electron/engine/platforms/cloud/manifests.ts';
import { platformNamed } from '../../electron/engine/platforms/index.ts';
import { deliveredBy } from '../support/clouds/delivered.ts';
import { everyKeyFile, startOneWorkerOfEach } from '../support/clouds/every-key.ts';
import {
  callerOf,
  EMAIL,
  google,
  IMAGE,
  KEY,
  LOGIN,
  networkIn,
  NODES,
  pasted,
  PEM,
  PLACE,
  PROJECT,
  refusal,
  WORKERS,
  ZONES,
} from '../support/clouds/google.ts';
import { writeUserFiles } from '../support/clouds/own-readers.ts';
import {
  answersFor,
  createUntilRefused,
  expectDeleted,
  expectHealthyBareSystem,
  homeBehind,
  hostsOf,
  isFromSlipway,
  NAME,
  PATIENT,
  podIn,
} from '../support/clouds/provider-trial.ts';
import { type RecordingProxy, startRecordingProxy } from '../support/recording-proxy.ts';

const REFUSAL = 'The project may have no more of these';
const refusing = (...collections: string[]) =>
  Object.fromEntries(collections.map((path) => [path, () => refusal(403, REFUSAL)]));
const controllerCalls = ({ requests }: RecordingProxy) =>
  requests.filter((request) => !isFromSlipway(request) && request.url.host === 'compute.googleapis.com');

test('the plan names the controller manager that is delivered', async () => {
  const answers = answersFor('gcp', { ...pasted(), ...PLACE });
  const version = (await planOf(platformNamed(answers.platform), answers)).addons
    .find((line) => line.includes('controller manager'))
    ?.split(' ')
    .at(-1);
  expect(JSON.stringify(await deliveredBy(platformNamed('gcp'), answers))).toContain(
    `/cloud-controller-manager:${version}`,
  );
});

test('a bare system becomes healthy, on loopback alone', () => expectHealthyBareSystem('gcp', { gcp: 'GCPCluster' }));

test('a second cluster of the name is refused, even with --yes, before anything is made', async () => {
  const network = { name: NAME, description: `capg-cluster-${NAME}` };
  await using proxy = await startRecordingProxy(google({ [`${PROJECT}/global/networks/${NAME}`]: network }));
  await using home = homeBehind(proxy, { ...PLACE, GCP_B64ENCODED_CREDENTIALS: JSON.stringify(KEY) });
  const { result } = await home.run('--json', 'cluster', 'create', NAME, '--platform', 'gcp', '--yes');
  expect([result.error.message, home.clusterNames()]).toEqual([expect.stringContaining('another cluster named'), []]);
});

test('with upstream’s variables, the controller calls Google with the key', async () => {
  await using proxy = await startRecordingProxy(google(refusing(`${PROJECT}/global/networks`)));
  await using home = homeBehind(proxy, {
    ...PLACE,
    GCP_B64ENCODED_CREDENTIALS: Buffer.from(JSON.stringify(KEY)).toString('base64'),
    GCP_PROJECT: 'trial-project',
    GCP_NETWORK_NAME: 'own-network',
    GCP_CONTROL_PLANE_MACHINE_TYPE: 'e2-standard-2',
    GCP_NODE_MACHINE_TYPE: 'n2-standard-4',
    POD_CIDR: '172.20.0.0/16',
  });
  const secrets = [PEM.split('\n')[12]];
  await createUntilRefused(
    { home, platform: 'gcp', machineKind: 'GCPMachine', secrets, refusal: REFUSAL },
    async ({ addons, kubectl }) => {
      expect(podIn(addons, 'cloud-controller-manager').containers[0].args).toContain('--allocate-node-cidrs=false');
      expect(podIn(addons, 'calico-node').containers[0].env).toContainEqual({
        name: 'CALICO_IPV4POOL_CIDR',
        value: '172.20.0.0/16',
      });
      const { items } = await kubectl.json('get', 'machinedeployments');
      expect(items.map(({ spec }: any) => [spec.template.spec.failureDomain, spec.replicas])).toEqual(
        ZONES.map((zone, index) => [zone, Number(index < 2)]),
      );
    },
  );

  const calls = controllerCalls(proxy);
  expect(new Set(calls.map(callerOf))).toEqual(new Set([EMAIL]));
  const insert = calls.find(({ method }) => method === 'POST')!;
  expect(insert.url.pathname).toBe(`/compute/v1/${PROJECT}/global/networks`);
  expect(JSON.parse(insert.body)).toMatchObject({ name: 'own-network', description: `capg-cluster-${NAME}` });

  delete home.env.GCP_B64ENCODED_CREDENTIALS;
  await expectDeleted(home);
  expect(hostsOf(proxy)).toEqual(
    ['cloudresourcemanager', 'compute', 'iam', 'oauth2'].map((api) => `${api}.googleapis.com`),
  );
});

test.each([
  ['a network of the project', PROJECT, {}],
  ['a shared VPC', 'projects/host-project', { GCP_NETWORK_PROJECT: 'host-project' }],
])(
  'with every key and the gcloud login, a machine is asked for in %s, which the delete leaves',
  async (_, owner, shared) => {
    const cloud = google({
      ...networkIn(owner),
      ...refusing(...ZONES.map((zone) => `${PROJECT}/zones/${zone}/instances`)),
    });
    const before = Object.keys(cloud.held);
    await using proxy = await startRecordingProxy(cloud);
    await using home = homeBehind(proxy);
    home.env.CLOUDSDK_CONFIG = writeUserFiles(join(home.folder, 'gcloud'), {
      'application_default_credentials.json': JSON.stringify(LOGIN),
      'configurations/config_default': '[core]\nproject = trial-project\n',
    });
    const file = await everyKeyFile(home, 'gcp', {
      name: NAME,
      tags: { team: 'web', 'cost-center': '42' },
      pools: [
        { name: 'web', size: 1, zones: [ZONES[0]], labels: { tier: 'web' }, taints: ['dedicated=web:NoSchedule'] },
        {
          name: 'batch',
          size: 2,
          machineType: 'n2-standard-4',
          diskGiB: 80,
          zones: ZONES.slice(1),
          spot: true,
          variables: { IMAGE_ID: IMAGE, GCP_NODE_SERVICE_ACCOUNT: WORKERS, GCP_SUBNET_NAME: 'machines' },
        },
      ],
      variables: {
        ...PLACE,
        ...shared,
        GCP_CONTROL_PLANE_ZONES: ZONES[1],
        GCP_CONTROL_PLANE_SERVICE_ACCOUNT: NODES,
        GCP_NETWORK_NAME: 'office',
        GCP_SUBNET_NAME: 'machines',
      },
    });
    const askedFor = (group: string) =>
      controllerCalls(proxy)
        .filter(({ url }) => url.pathname.endsWith('/instances'))
        .map(({ body }) => JSON.parse(body))
        .find(({ name }) => name.startsWith(`${NAME}-${group}`));
    const trial = {
      home,
      platform: 'gcp',
      file,
      machineKind: 'GCPMachine',
      secrets: [LOGIN.refresh_token],
      refusal: REFUSAL,
    };
    await createUntilRefused(trial, async ({ kubectl }) => {
      await startOneWorkerOfEach(home, kubectl);
      await expect.poll(() => ['web', 'batch-z2'].every(askedFor), PATIENT).toBe(true);
      const { initConfiguration } = (await kubectl.json('get', 'kubeadmcontrolplane', `${NAME}-control-plane`)).spec
        .kubeadmConfigSpec;
      expect(initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds).toBe(1200);
    });

    const calls = controllerCalls(proxy);
    expect(new Set(calls.map((call) => `${callerOf(call)} ${String(call.headers['x-goog-user-project'])}`))).toEqual(
      new Set(['a-person billed-project']),
    );
    const labels = { team: 'web', 'cost-center': '42' };
    expect(askedFor('control-plane')).toMatchObject({
      zone: ZONES[1],
      labels,
      disks: [{ initializeParams: { labels } }],
      serviceAccounts: [{ email: NODES, scopes: ['https://www.googleapis.com/auth/cloud-platform'] }],
      networkInterfaces: [{ subnetwork: `${owner}/regions/europe-west4/subnetworks/machines` }],
    });
    expect(askedFor('web').serviceAccounts).toEqual([{ email: NODES }]);
    expect(askedFor('batch-z2')).toMatchObject({
      machineType: `zones/${ZONES[2]}/machineTypes/n2-standard-4`,
      disks: [{ initializeParams: { diskSizeGb: '80' } }],
      scheduling: { provisioningModel: 'SPOT' },
      serviceAccounts: [{ email: WORKERS }],
    });
    const rules = Object.entries(cloud.held).filter(([path]) => path.includes('/firewalls/'));
    expect(rules.map(([, { allowed }]) => allowed[0].IPProtocol)).toEqual(owner === PROJECT ? ['TCP', 'all'] : []);

    await expectDeleted(home);
    expect(Object.keys(cloud.held)).toEqual(before);
  },
);
