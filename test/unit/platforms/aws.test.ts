import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { aws } from '../../../electron/engine/platforms/aws/index.ts';
import { plan } from '../../../electron/engine/platforms/aws/template.ts';
import { decodeCredentials, encodeCredentials, signInOf } from '../../../electron/engine/platforms/aws/sign-in.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import { base64 } from '../../../shared/node/kube/objects.ts';

const answers = (variables = {}, more = {}) =>
  withDefaults(
    { ...aws.info.defaults, name: 'demo', ...more, variables: { AWS_REGION: 'eu-west-1', ...variables } },
    aws.info,
  );

test('encoded credentials read back, however the file was saved', async () => {
  const token = fc.stringMatching(/^[A-Za-z\d+/=]{1,40}$/);
  const key = fc.record({
    accessKeyId: fc.stringMatching(/^ASIA[A-Z\d]{16}$/),
    secretAccessKey: token,
    sessionToken: token,
  });
  await fc.assert(
    fc.asyncProperty(key, fc.constantFrom('\n', '\r\n', ' # note\n', '\n\n; note\n'), async (given, ending) => {
      const file = Buffer.from(encodeCredentials(given, 'eu-west-1'), 'base64').toString();
      const saved = `\uFEFF${file}[other]\naws_access_key_id = OTHER\n`.replaceAll('\n', ending);
      expect(decodeCredentials(base64(saved).replaceAll(/.{76}/g, '$&\n'))).toEqual(given);
    }),
    { seed: 5 },
  );
});

test('a session token left in the environment does not spoil a long-term key', () => {
  const given = {
    AWS_SIGN_IN: 'keys',
    AWS_ACCESS_KEY_ID: 'AKIA1',
    AWS_SECRET_ACCESS_KEY: 's',
    AWS_SESSION_TOKEN: 'old',
  };
  expect(signInOf(given)).toEqual({ key: { accessKeyId: 'AKIA1', secretAccessKey: 's' } });
});

test.each([
  [{}, []],
  [{ AWS_REGION: 'us-gov-west-1', AWS_NODE_MACHINE_TYPE: 'u-6tb1.metal' }, []],
  [{ AWS_REGION: 'eu-west-1a' }, ['AWS_REGION']],
  [{ AWS_SIGN_IN: 'encoded', AWS_B64ENCODED_CREDENTIALS: base64('[work]\n') }, ['AWS_B64ENCODED_CREDENTIALS']],
  [{ AWS_ENDPOINT_URL: 'localhost:5000', AWS_AMI_ID: 'ubuntu' }, ['AWS_ENDPOINT_URL', 'AWS_AMI_ID']],
  [{ AWS_ROOT_VOLUME_GIB: '1e3', AWS_ZONE_COUNT: '0' }, ['AWS_ROOT_VOLUME_GIB', 'AWS_ZONE_COUNT']],
  [{ AWS_VPC_CIDR: '10.0.1.0/16' }, ['AWS_VPC_CIDR']],
  [{ AWS_VPC_CIDR: '10.100.0.0/16', SERVICE_CIDR: '10.96.0.0/12' }, ['SERVICE_CIDR']],
  [{ AWS_SUBNET_IDS: 'subnet-0a' }, ['AWS_VPC_ID']],
  [{ AWS_VPC_ID: 'vpc-0a', AWS_ZONE_COUNT: '2' }, ['AWS_ZONE_COUNT', 'AWS_SUBNET_IDS']],
])('%j has problems at %j', (variables, wrong) => {
  expect(aws.problems(answers(variables)).map(({ field }) => field)).toEqual(wrong.map((name) => `variables.${name}`));
});

test.each([
  [{ tags: { team: 'Shop floor', 'example.com/owner': 'ada@example.com', empty: '' }, zones: ['eu-west-1b'] }, []],
  [
    { tags: { Name: 'a', 'AWS:x': 'a', 'kubernetes.io/cluster/b': 'owned' } },
    ['tags.Name', 'tags.AWS:x', 'tags.kubernetes.io/cluster/b'],
  ],
  [{ tags: { team: 'R&D' } }, ['tags.team']],
  [
    { zones: ['eu-west-1'], pools: [{ name: 'a', size: 1, zones: ['eu-west-1a', 'us-east-1a'] }] },
    ['zones.0', 'pools.0.zones.1'],
  ],
])('the keys %j have problems at %j', (keys, wrong) => {
  expect(aws.problems(answers({}, keys)).map(({ field }) => field)).toEqual(wrong);
});

test('the nodes take their pod network’s traffic, and NodePorts and SSH only from private addresses', async () => {
  const networkWith = async (variables: object) =>
    ((await aws.manifests(answers(variables))).find(({ kind }) => kind === 'AWSCluster')!.spec as any).network;
  const opened = async (POD_NETWORK: string) =>
    (await networkWith({ POD_NETWORK })).cni.cniIngressRules.map((rule: any) => `${rule.protocol}/${rule.fromPort}`);
  expect(await Promise.all(['calico', 'flannel', 'none'].map(opened))).toEqual([
    ['tcp/179', '4/-1'],
    ['udp/8472'],
    ['-1/-1'],
  ]);

  expect(await networkWith({})).not.toHaveProperty('additionalNodeIngressRules');
  expect(await networkWith({ AWS_VPC_CIDR: '10.9.0.0/16', AWS_SSH_KEY_NAME: 'mine' })).toMatchObject({
    nodePortIngressRuleCidrBlocks: ['10.9.0.0/16'],
    additionalNodeIngressRules: [{ fromPort: 22, toPort: 22, cidrBlocks: ['10.9.0.0/16'] }],
  });
  const inOwnVpc = await networkWith({ AWS_VPC_ID: 'vpc-0a', AWS_SUBNET_IDS: 'subnet-0a' });
  expect(inOwnVpc.nodePortIngressRuleCidrBlocks).toContain('172.16.0.0/12');
});

test('the plan bills a NAT gateway for each zone of a new VPC, and none in the user’s', () => {
  const billed = (variables: object, more = {}) =>
    Object.fromEntries(
      plan(answers(variables, more)).resources.flatMap((one) => (one.billed ? [[one.what, one.count]] : [])),
    );
  expect(billed({})).toMatchObject({ 'Control plane instance': 1, 'Worker instance': 2, 'NAT gateway': 3 });
  expect(billed({ AWS_ZONE_COUNT: '1' }, { controlPlanes: 3 })).toMatchObject({
    'EBS root volume': 5,
    'NAT gateway': 1,
  });
  const pools = [
    { name: 'web', size: 2 },
    { name: 'db', size: 4, diskGiB: 500 },
  ];
  expect(billed({}, { pools, workers: 6 })).toMatchObject({
    'Worker instance in db': 4,
    'EBS root volume of 40 GiB': 3,
    'EBS root volume of 500 GiB': 4,
  });
  expect(billed({ AWS_VPC_ID: 'vpc-0a', AWS_SUBNET_IDS: 'subnet-0a' })).not.toHaveProperty('NAT gateway');
});
