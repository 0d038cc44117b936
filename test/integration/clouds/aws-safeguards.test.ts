// What keeps an AWS cluster from another's resources, and a move from keys that expire. Against moto.
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import * as ec2 from '@aws-sdk/client-ec2';
import { textIn } from '../../../shared/node/kube/objects.ts';
import { platformChecks } from '../../../electron/engine/answers/checks.ts';
import { isDeployment, providersFor } from '../../../electron/engine/clusters/operations/move/install/providers.ts';
import { aws } from '../../../electron/engine/platforms/aws/index.ts';
import { type AccessKey, encodeCredentials } from '../../../electron/engine/platforms/aws/sign-in.ts';
import { IMAGES, type Moto, policy, REGION, startMoto } from '../../support/clouds/moto.ts';
import { TestHome } from '../../support/home.ts';

const { signal } = new AbortController();
const home = new TestHome();
let moto: Moto;

beforeAll(async () => {
  moto = await startMoto();
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
  vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await Promise.all([moto[Symbol.asyncDispose](), home[Symbol.asyncDispose]()]);
});

const withKey = ({ accessKeyId, secretAccessKey, sessionToken }: AccessKey) => ({
  AWS_SIGN_IN: 'keys',
  AWS_ACCESS_KEY_ID: accessKeyId,
  AWS_SECRET_ACCESS_KEY: secretAccessKey,
  ...(sessionToken && { AWS_SESSION_TOKEN: sessionToken }),
});
const answersWith = (variables: object, more = {}) => ({
  ...aws.info.defaults,
  name: 'demo',
  ...more,
  variables: { AWS_REGION: REGION, ...variables },
});
async function check(id: string, variables = {}, more = {}) {
  const answers = answersWith({ AWS_ENDPOINT_URL: moto.endpoint, ...withKey(moto.key), ...variables }, more);
  return (await platformChecks(answers)).find((one) => one.id === id);
}

test('a namesake’s instance blocks the name until it is terminated, in the region that a template names too', async () => {
  const Tags = [{ Key: 'sigs.k8s.io/cluster-api-provider-aws/cluster/demo', Value: 'owned' }];
  const { Instances } = await moto.ec2.send(
    new ec2.RunInstancesCommand({
      ImageId: IMAGES.project.ami_id,
      InstanceType: 't3.large',
      MinCount: 1,
      MaxCount: 1,
      TagSpecifications: [{ ResourceType: 'instance', Tags }],
    }),
  );
  const InstanceIds = [Instances![0].InstanceId!];
  const taken = { status: 'block', detail: expect.stringContaining(InstanceIds[0]) };
  expect(await check('aws-name')).toMatchObject(taken);
  const objects = [
    'cluster.x-k8s.io/v1beta2\nkind: Cluster',
    `infrastructure.cluster.x-k8s.io/v1beta2\nkind: AWSCluster\nspec: { region: ${REGION} }`,
  ];
  const text = objects.map((one) => `apiVersion: ${one}\nmetadata:\n  name: \${CLUSTER_NAME}\n`).join('---\n');
  expect(await check('aws-name', { AWS_REGION: 'us-east-1' }, { template: home.file('own.yaml', text) })).toMatchObject(
    taken,
  );
  await moto.ec2.send(new ec2.TerminateInstancesCommand({ InstanceIds }));
  expect(await check('aws-name')).toMatchObject({ status: 'pass' });
});

test('an identity that may not look for a namesake is blocked', async () => {
  const blind = withKey(await moto.addUser('blind', policy('iam:*')));
  expect(await check('aws-name', blind)).toMatchObject({
    status: 'block',
    detail: expect.stringContaining('cannot tell'),
  });
});

test('the ranges keep clear of every range of the user’s VPC', async () => {
  const { vpc, privateSubnet, publicSubnet } = await moto.addVpc('192.168');
  await moto.ec2.send(new ec2.AssociateVpcCidrBlockCommand({ VpcId: vpc, CidrBlock: '10.244.0.0/20' }));
  const inVpc = { AWS_VPC_ID: vpc, AWS_SUBNET_IDS: `${privateSubnet},${publicSubnet}` };
  expect((await check('network-ranges', inVpc))?.detail).toContain('POD_CIDR is 172.20.0.0/16');
  expect(await check('network-ranges', { ...inVpc, POD_CIDR: '10.244.0.0/16' })).toMatchObject({
    status: 'block',
    field: 'variables.POD_CIDR',
  });
});

/** What a move would install. Nothing is started, and nothing is called. */
async function installed(variables: object, toSelf: boolean) {
  const { parts } = await (await providersFor(answersWith(variables), signal, toSelf)).at(-1)!.load(signal);
  const { objects } = parts[0];
  return {
    credentials: textIn(
      objects.find(({ kind }) => kind === 'Secret')!,
      'credentials',
    ),
    nodeSelector: objects.find((one) => isDeployment(one))!.spec.template.spec.nodeSelector,
  };
}

test('a move installs no temporary key, however it was given, and a move to itself no key at all', async () => {
  const temporary = await moto.assumeRole('deployer');
  const profiles = `${atob(encodeCredentials(temporary))}[tool]\ncredential_process = false\n`;
  vi.stubEnv('AWS_SHARED_CREDENTIALS_FILE', home.file('credentials', profiles));
  vi.stubEnv('AWS_CONFIG_FILE', home.file('config', ''));
  const ways = [
    withKey(temporary),
    withKey({ ...temporary, sessionToken: undefined }),
    { AWS_SIGN_IN: 'encoded', AWS_B64ENCODED_CREDENTIALS: encodeCredentials(temporary) },
    { AWS_PROFILE: 'default' },
    { AWS_PROFILE: 'tool' },
  ];
  const refusal = { code: 'move-refused', message: expect.stringContaining('temporary') };
  for (const way of ways) await expect(installed(way, false)).rejects.toMatchObject(refusal);
  const ownRole = { ...ways[0], AWS_CONTROL_PLANE_INSTANCE_PROFILE: 'mine' };
  await expect(installed(ownRole, true)).rejects.toMatchObject(refusal);

  const onRole = { credentials: '\n', nodeSelector: { 'node-role.kubernetes.io/control-plane': '' } };
  for (const way of [ways[2], withKey(moto.key)]) expect(await installed(way, true)).toEqual(onRole);
  expect(await installed(withKey(moto.key), false)).toEqual({
    credentials: expect.stringContaining(moto.key.secretAccessKey),
  });
});
