// Each provider, as a move installs it, runs as a pod of a local cluster and answers its webhooks. No cloud is called.
import { generateKeyPairSync } from 'node:crypto';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import type { Kube } from '../../shared/node/kube/client.ts';
import { connectWithKubeconfig } from '../../shared/node/kube/load-kubeconfig.ts';
import { LEASE, POD } from '../../shared/node/kube/objects.ts';
import { MoveClient } from '../../electron/engine/clusters/operations/move/client.ts';
import { awaitProviders, installProviders } from '../../electron/engine/clusters/operations/move/install/install.ts';
import {
  isDeployment,
  managerOf,
  providersFor,
} from '../../electron/engine/clusters/operations/move/install/providers.ts';
import { missingProviders } from '../../electron/engine/clusters/operations/move/install/survey.ts';
import { TestHome } from '../support/home.ts';

const home = new TestHome();
let kube: Kube;

beforeAll(async () => {
  vi.stubEnv('SLIPWAY_HOME', home.path);
  await home.ok('cluster', 'create', 'hub');
  kube = await connectWithKubeconfig(home.inCluster('hub', 'kubeconfig'));
});
afterAll(() => home[Symbol.asyncDispose]());

const NOWHERE = 'https://127.0.0.1:9';
const gcpKey = JSON.stringify({
  type: 'service_account',
  client_email: 'test@example.test',
  project_id: 'test',
  token_uri: NOWHERE,
  private_key: generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs8', format: 'pem' }),
});
const infrastructure = (version: string, kind: string) => ({
  apiVersion: `infrastructure.cluster.x-k8s.io/${version}`,
  kind,
});

/** With a kind whose creation passes through one of its webhooks. */
const PLATFORMS = [
  {
    platform: 'aws',
    variables: {
      AWS_SIGN_IN: 'keys',
      AWS_ACCESS_KEY_ID: 'test',
      AWS_SECRET_ACCESS_KEY: 'test',
      AWS_REGION: 'us-east-1',
      AWS_ENDPOINT_URL: NOWHERE,
    },
    probe: { ...infrastructure('v1beta2', 'AWSCluster'), spec: {} },
  },
  {
    platform: 'azure',
    variables: {},
    probe: { apiVersion: 'resources.azure.com/v1api20200601', kind: 'ResourceGroup', spec: { location: 'test' } },
  },
  {
    platform: 'gcp',
    variables: { GCP_KEY_FORM: 'text', GCP_B64ENCODED_CREDENTIALS: gcpKey },
    probe: { ...infrastructure('v1beta1', 'GCPCluster'), spec: { project: 'test', region: 'test' } },
  },
  {
    platform: 'openstack',
    variables: { OPENSTACK_AUTH_URL: NOWHERE },
    probe: {
      ...infrastructure('v1beta1', 'OpenStackCluster'),
      spec: { identityRef: { name: 'test', cloudName: 'test' } },
    },
  },
  {
    platform: 'ibmcloud',
    variables: { IBMCLOUD_API_KEY: 'test', IBMCLOUD_AUTH_URL: NOWHERE },
    probe: {
      ...infrastructure('v1beta2', 'IBMVPCCluster'),
      spec: { region: 'test', resourceGroup: 'test', controlPlaneLoadBalancer: { name: 'test' } },
    },
  },
];

test.for(PLATFORMS)('$platform', { timeout: 900_000 }, async ({ platform, variables, probe }, { signal }) => {
  const answers: any = { version: 1, name: 'demo', platform, kubernetesVersion: 'v1.34.3', variables };
  const target = new MoveClient(kube, 'demo', { signal, waitingFor: () => {}, note: () => {}, log: () => {} });
  const providers = await providersFor(answers, signal);
  const missing = await missingProviders(target, providers);
  const deployments = missing.at(-1)!.parts.flatMap(({ objects }) => objects.filter(isDeployment));
  for (const deployment of deployments)
    managerOf(deployment)!.env!.push(
      { name: 'AWS_EC2_METADATA_DISABLED', value: 'true' },
      { name: 'GCE_METADATA_HOST', value: '127.0.0.1:9' },
      { name: 'MSI_ENDPOINT', value: NOWHERE },
    );
  await installProviders(target, missing, { sideloadCluster: 'hub', localCluster: 'hub' });
  await awaitProviders(target, providers);
  expect(await missingProviders(target, providers)).toEqual([]);

  await target.call(() =>
    kube.apply({ ...probe, metadata: { name: 'probe', namespace: 'default' } }, signal, { dryRun: true }),
  );
  const { namespace } = deployments[0].metadata;
  await expect
    .poll(async () => (await kube.list(LEASE, namespace)).items, { timeout: 120_000 })
    .toHaveLength(deployments.length);
  const kubectl = home.kubectl('hub');
  for (const { metadata } of (await kube.list(POD, namespace)).items)
    expect(await kubectl('logs', `--namespace=${namespace}`, metadata.name, '--container=manager')).not.toMatch(
      /is forbidden/,
    );
  await kubectl('scale', `--namespace=${namespace}`, 'deployments', '--all', '--replicas=0');
});
