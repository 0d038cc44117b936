// Slipway's own calls to an AWS account, and the safeguards that rest on them, against moto.
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as ec2 from '@aws-sdk/client-ec2';
import * as iam from '@aws-sdk/client-iam';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import {
  callAccount,
  findAccounts,
  listChoices,
  repairCheck,
  requireSameAccount,
  testConnection,
} from '../../../electron/engine/answers/account.ts';
import { platformChecks } from '../../../electron/engine/answers/checks.ts';
import { isDeployment, providersFor } from '../../../electron/engine/clusters/operations/move/install/providers.ts';
import { aws } from '../../../electron/engine/platforms/aws/index.ts';
import { CONTROL_PLANE_PROFILE, NODE_PROFILE } from '../../../electron/engine/platforms/aws/questions.ts';
import { type AccessKey, encodeCredentials } from '../../../electron/engine/platforms/aws/sign-in.ts';
import { resolvedPools } from '../../../shared/common/pools.ts';
import { textIn } from '../../../shared/node/kube/objects.ts';
import { TestHome } from '../../support/home.ts';
import {
  IMAGES,
  type Moto,
  MOTO_ACCOUNT,
  policy,
  processOutput,
  REGION,
  startMoto,
  trusting,
} from '../../support/clouds/moto.ts';

const { signal } = new AbortController();
const home = new TestHome();
const userHome = home.file('user');
let moto: Moto;

beforeAll(async () => {
  moto = await startMoto();
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
  vi.stubEnv('SLIPWAY_CACHE', home.env.SLIPWAY_CACHE);
  vi.stubEnv('HOME', userHome);
  vi.stubEnv('AWS_EC2_METADATA_SERVICE_ENDPOINT', moto.endpoint);
});
afterEach(() => {
  rmSync(userHome, { recursive: true, force: true });
  expect(moto.calls.filter(({ path }) => path.startsWith('/latest/'))).toEqual([]);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await moto?.[Symbol.asyncDispose]();
  await home[Symbol.asyncDispose]();
});

function answers(variables = {}, more = {}) {
  const account = { AWS_ENDPOINT_URL: moto.endpoint, AWS_REGION: REGION };
  const signIn = 'AWS_PROFILE' in variables ? {} : withKey(moto.key);
  return {
    ...aws.info.defaults,
    kubernetesVersion: 'v1.34.3',
    name: 'demo',
    ...more,
    variables: { ...account, ...signIn, ...variables },
  };
}

const withKey = ({ accessKeyId, secretAccessKey, sessionToken }: AccessKey) => ({
  AWS_SIGN_IN: 'keys',
  AWS_ACCESS_KEY_ID: accessKeyId,
  AWS_SECRET_ACCESS_KEY: secretAccessKey,
  ...(sessionToken && { AWS_SESSION_TOKEN: sessionToken }),
});

function userFile(name: string, text: string) {
  const path = join(userHome, '.aws', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

const keyLines = () =>
  `aws_access_key_id = ${moto.key.accessKeyId}\naws_secret_access_key = ${moto.key.secretAccessKey}`;
const asProfile = (name: string) => testConnection(answers({ AWS_PROFILE: name }), signal);
const ADMIN = { status: 'connected', identity: `arn:aws:iam::${MOTO_ACCOUNT}:user/admin` };
const check = async (id: string, variables = {}, more = {}) =>
  (await platformChecks(answers(variables, more))).find((one) => one.id === id);
const values = async (variable: string, variables = {}) =>
  (await listChoices(variable, answers(variables), signal)).map(({ value }) => value);

describe('signing in', () => {
  test('Test connection is one call, and a refusal is in AWS’s words', async () => {
    const before = moto.calls.length;
    expect(await testConnection(answers(), signal)).toEqual(ADMIN);
    expect(moto.calls.slice(before).map(({ action }) => action)).toEqual(['GetCallerIdentity']);

    await expect(testConnection(answers({ AWS_SECRET_ACCESS_KEY: 'mistyped' }), signal)).rejects.toMatchObject({
      code: 'aws-credentials',
      message: expect.stringContaining('SignatureDoesNotMatch'),
    });
    await expect(testConnection(answers({ AWS_ACCESS_KEY_ID: 'AKIAGONE' }), signal)).rejects.toThrow(
      'InvalidClientTokenId',
    );
  });

  test('an endpoint that is not AWS is not taken for it', async () => {
    using _page = moto.intercept(() => ({ status: 200, body: '<html><body>Welcome</body></html>' }));
    await expect(testConnection(answers(), signal)).rejects.toMatchObject({ code: 'aws-failed' });
  });

  test('profiles and variables are found without a call, and each signs in', async () => {
    userFile('credentials', `\uFEFF# mine\n[plain]\n${keyLines()}\n`.replaceAll('\n', '\r\n'));
    const output = { Version: 1, AccessKeyId: moto.key.accessKeyId, SecretAccessKey: moto.key.secretAccessKey };
    const printed = userFile('printed.json', JSON.stringify(output));
    userFile(
      'config',
      `[profile plain]\nregion = ap-south-1\ndefaults_mode = auto\n[profile tool]\ncredential_process = cat "${printed}"\n` +
        '[profile settings-only]\nregion = us-east-2\n[sso-session corp]\nsso_start_url = https://sso.example.test\n',
    );
    const before = moto.calls.length;
    const environment = { HOME: userHome, AWS_PROFILE: 'tool', ...moto.env, AWS_REGION: undefined };
    const found = await findAccounts('aws', environment);
    expect(moto.calls).toHaveLength(before);
    expect(found.map(({ label, variables }) => [label, variables.AWS_REGION])).toEqual([
      [`Access key ${moto.key.accessKeyId}`, undefined],
      ['Profile "tool" (credential process)', undefined],
      ['Profile "plain" (access key)', 'ap-south-1'],
    ]);
    for (const { variables } of found) expect(await testConnection({ ...answers(), variables }, signal)).toEqual(ADMIN);
  });

  test('a role is assumed with its source profile', async () => {
    const role = { RoleName: 'deployer', AssumeRolePolicyDocument: trusting(ADMIN.identity) };
    const { Role } = await moto.iam.send(new iam.CreateRoleCommand(role));
    userFile(
      'config',
      `[profile base]\n${keyLines()}\n[profile deploy]\nrole_arn = ${Role!.Arn}\nsource_profile = base\n`,
    );
    expect(await asProfile('deploy')).toMatchObject({ identity: expect.stringContaining('assumed-role/deployer/') });
  });

  test('single sign-on uses the AWS CLI’s token, and says when to log in again', async () => {
    userFile(
      'config',
      '[profile work]\nsso_session = corp\nsso_account_id = 123456789012\nsso_role_name = Admin\n' +
        `[sso-session corp]\nsso_region = ${REGION}\nsso_start_url = ${moto.endpoint}/start\n`,
    );
    await expect(asProfile('work')).rejects.toMatchObject({
      remedy: expect.stringContaining('aws sso login --profile work'),
    });

    const expiresAt = new Date(Date.now() + 3_600_000);
    const cached = `sso/cache/${createHash('sha1').update('corp').digest('hex')}.json`;
    userFile(cached, JSON.stringify({ accessToken: 'from-the-cli', expiresAt }));
    // moto has no access portal.
    const roleCredentials = { ...(await moto.assumeRole('sso-admin')), expiration: expiresAt.getTime() };
    using _portal = moto.intercept(({ path, headers }) => {
      if (!path.startsWith('/federation/credentials') || headers['x-amz-sso_bearer_token'] !== 'from-the-cli') return;
      return { status: 200, body: JSON.stringify({ roleCredentials }) };
    });
    expect(await asProfile('work')).toMatchObject({ identity: expect.stringContaining('assumed-role/sso-admin/') });
  });

  test('the controller’s credentials are renewed when they near their end, and only then', async () => {
    const print = (sessionToken: string, minutes: number) =>
      userFile(
        'printed.json',
        processOutput({ accessKeyId: 'ASIA1', secretAccessKey: 's', sessionToken }, minutes * 60),
      );
    userFile('config', `[profile tool]\ncredential_process = cat "${print('first', 2)}"\n`);
    const specs = await aws.controllers({
      folder: userHome,
      purpose: 'build',
      answers: answers({ AWS_PROFILE: 'tool' }),
    });
    const token = async () => JSON.parse((await specs.at(-1)!.files!(signal))['aws-credentials.json']).SessionToken;
    expect(specs.at(-1)!.renewsFiles).toBe(true);
    expect(await token()).toBe('first');
    print('second', 60);
    expect(await token()).toBe('second');
    print('third', 60);
    expect(await token()).toBe('second');
  });

  test('a profile that turns to another account during a run is not passed on to the controller', async () => {
    const printed = userFile('short.json', processOutput(await moto.assumeRole('short'), 120));
    userFile('config', `[profile tool]\ncredential_process = cat "${printed}"\n`);
    const setting = { folder: userHome, purpose: 'build', answers: answers({ AWS_PROFILE: 'tool' }) } as const;
    await requireSameAccount(setting.answers, setting, signal);
    const { files } = (await aws.controllers(setting)).at(-1)!;
    await files!(signal);
    using _otherAccount = moto.intercept(async (_call, forward) => {
      const reply = await forward();
      return { ...reply, body: reply.body.replaceAll(MOTO_ACCOUNT, '210987654321') };
    });
    await expect(files!(signal)).rejects.toMatchObject({ code: 'aws-wrong-account' });
  });

  test('only a key that lasts is handed to a backup or another management cluster', async () => {
    userFile(
      'config',
      `[profile plain]\n${keyLines()}\nendpoint_url = ${moto.endpoint}\n[profile tool]\ncredential_process = false\n`,
    );
    const provider = await aws.templates!.provider();
    const [plain, tool] = ['plain', 'tool'].map((AWS_PROFILE) => ({ ...answers(), variables: { AWS_PROFILE } }));
    expect([await provider.portable!(tool), await provider.derivedVariables(tool)]).toEqual([{}, {}]);
    const carried = [
      await provider.portable!(plain),
      { AWS_SIGN_IN: 'encoded', AWS_ENDPOINT_URL: moto.endpoint, ...(await provider.derivedVariables(plain)) },
    ];
    rmSync(userHome, { recursive: true });
    expect(carried[0].AWS_ENDPOINT_URL).toBe(moto.endpoint);
    for (const variables of carried) expect(await testConnection({ ...plain, variables }, signal)).toEqual(ADMIN);
  });

  test('a profile that cannot work is refused by name, before any call', async () => {
    const role = `role_arn = arn:aws:iam::${MOTO_ACCOUNT}:role/any`;
    userFile(
      'config',
      `[profile base]\n${keyLines()}\n[profile mfa]\n${role}\nsource_profile = base\nmfa_serial = token\n` +
        `[profile machine]\ncredential_source = Ec2InstanceMetadata\n[profile chained]\n${role}\nsource_profile = machine\n` +
        `[profile loop]\n${role}\nsource_profile = loop\n[profile broken]\ncredential_process = false\n`,
    );
    const before = moto.calls.length;
    await expect(asProfile('chained')).rejects.toThrow('which Slipway never asks');
    await expect(asProfile('mfa')).rejects.toThrow('needs an MFA code');
    await expect(asProfile('loop')).rejects.toThrow('cycle');
    await expect(asProfile('broken')).rejects.toThrow('Cannot sign in with the AWS profile "broken"');
    await expect(asProfile('default')).rejects.toMatchObject({ remedy: expect.stringContaining('base, mfa') });
    expect(moto.calls).toHaveLength(before);
  });
});

describe('the account', () => {
  test('key pairs and regions are listed, and a missing key pair blocks', async () => {
    await moto.ec2.send(new ec2.CreateKeyPairCommand({ KeyName: "it's: #1" }));
    expect(await values('AWS_REGION', { AWS_REGION: '' })).toEqual(expect.arrayContaining([REGION, 'us-west-2']));
    expect(await values('AWS_SSH_KEY_NAME')).toEqual(["it's: #1"]);
    expect(await check('aws-key-pair', { AWS_SSH_KEY_NAME: "it's: #1" })).toMatchObject({ status: 'pass' });
    expect(await check('aws-key-pair', { AWS_SSH_KEY_NAME: 'other' })).toMatchObject({
      status: 'block',
      field: 'variables.AWS_SSH_KEY_NAME',
      fix: expect.stringContaining("it's: #1"),
    });
  });

  test('the image must exist, for that version and those instance types', async () => {
    expect(await values('AWS_AMI_ID')).toEqual([IMAGES.ownArm.ami_id, IMAGES.project.ami_id]);
    expect(await check('aws-image')).toMatchObject({
      status: 'pass',
      detail: expect.stringContaining(IMAGES.project.ami_id),
    });
    expect(await check('aws-image', {}, { kubernetesVersion: 'v1.32.1' })).toMatchObject({
      status: 'block',
      fix: expect.stringContaining('v1.33.5'),
    });
    const outcomes = [
      [{ AWS_NODE_MACHINE_TYPE: 't4g.large' }, 'block', 'no arm64 image'],
      [{ AWS_AMI_ID: 'ami-0fffffff' }, 'block', 'no available image'],
      [{ AWS_AMI_ID: IMAGES.ownArm.ami_id }, 'block', 'is for arm64'],
      [{ AWS_AMI_ID: IMAGES.older.ami_id }, 'warn', 'Kubernetes v1.33.5'],
      [{ AWS_AMI_ID: IMAGES.project.ami_id, AWS_ROOT_VOLUME_GIB: '8' }, 'block', 'needs a root volume of 15 GiB'],
    ] as const;
    for (const [variables, status, words] of outcomes) {
      expect(await check('aws-image', variables)).toMatchObject({ status, detail: expect.stringContaining(words) });
    }
  });

  test('instance types must exist, and be large enough for a control plane', async () => {
    expect(await check('aws-instance-types', { AWS_NODE_MACHINE_TYPE: 't3.vast' })).toMatchObject({
      status: 'block',
      field: 'variables.AWS_NODE_MACHINE_TYPE',
    });
    expect(await check('aws-instance-types', { AWS_CONTROL_PLANE_MACHINE_TYPE: 't3.micro' })).toMatchObject({
      status: 'block',
      detail: expect.stringContaining('too little'),
    });
  });

  test('a VPC of the user’s is listed with usable subnets, and others are refused', async () => {
    const { vpc, privateSubnet, publicSubnet } = await moto.addVpc('10.20');
    const both = `${privateSubnet},${publicSubnet}`;
    expect(await values('AWS_VPC_ID')).toContain(vpc);
    expect(await values('AWS_SUBNET_IDS', { AWS_VPC_ID: vpc })).toEqual([both]);
    const outcomes = [
      [{ AWS_SUBNET_IDS: both }, 'pass', vpc],
      [{ AWS_SUBNET_IDS: publicSubnet }, 'block', 'need a private subnet'],
      [{ AWS_SUBNET_IDS: privateSubnet }, 'block', 'needs a public subnet'],
      [{ AWS_SUBNET_IDS: privateSubnet, AWS_LOAD_BALANCER_SCHEME: 'internal' }, 'pass', vpc],
      [{ AWS_SUBNET_IDS: `${both},subnet-0f` }, 'block', 'no subnet subnet-0f'],
    ] as const;
    for (const [variables, status, words] of outcomes) {
      const found = await check('aws-network', { AWS_VPC_ID: vpc, ...variables });
      expect(found).toMatchObject({ status, detail: expect.stringContaining(words) });
    }
    expect(await check('aws-network', { AWS_REGION: 'us-east-1', AWS_ZONE_COUNT: '6' })).toMatchObject({
      status: 'warn',
    });
  });

  test('allowed ranges need a NAT gateway that the provider finds, or it would let every address in', async () => {
    const { vpc, privateSubnet, publicSubnet } = await moto.addVpc('10.30');
    const place = { VpcId: vpc, CidrBlock: '10.30.2.0/24', AvailabilityZone: `${REGION}a` };
    const SubnetId = (await moto.ec2.send(new ec2.CreateSubnetCommand(place))).Subnet!.SubnetId!;
    const Filters = [{ Name: 'association.subnet-id', Values: [publicSubnet] }];
    const [{ RouteTableId }] = (await moto.ec2.send(new ec2.DescribeRouteTablesCommand({ Filters }))).RouteTables!;
    await moto.ec2.send(new ec2.AssociateRouteTableCommand({ RouteTableId, SubnetId }));
    const guarded = (subnets: string[], more = {}) =>
      check(
        'aws-network',
        { AWS_VPC_ID: vpc, AWS_SUBNET_IDS: subnets.join(), ...more },
        { apiAllowedRanges: ['203.0.113.0/24'] },
      );

    expect(await guarded([privateSubnet, publicSubnet, SubnetId])).toMatchObject({ status: 'pass' });
    expect(await guarded([privateSubnet, SubnetId, publicSubnet])).toMatchObject({
      status: 'block',
      field: 'apiAllowedRanges',
    });
    expect(await guarded([privateSubnet], { AWS_LOAD_BALANCER_SCHEME: 'internal' })).toMatchObject({ status: 'pass' });
  });

  test('each pool is checked, at the field that it was given in', async () => {
    const outcomes = [
      [{ machineType: 't3.vast' }, 'aws-instance-types', 'pools.1.machineType'],
      [{ variables: { AWS_AMI_ID: IMAGES.ownArm.ami_id } }, 'aws-image', 'pools.1.variables.AWS_AMI_ID'],
      [{ diskGiB: 8 }, 'aws-image', 'pools.1.diskGiB'],
      [{ machineType: 't4g.large' }, 'aws-image', 'variables.AWS_AMI_ID'],
      [{ zones: [`${REGION}a`, `${REGION}c`] }, 'aws-zones', 'pools.1.zones.1'],
      [{ variables: { AWS_NODE_INSTANCE_PROFILE: 'mine' } }, 'aws-iam', 'pools.1.variables.AWS_NODE_INSTANCE_PROFILE'],
    ] as const;
    for (const [own, id, field] of outcomes) {
      const pools = [
        { name: 'web', size: 1, spot: true },
        { name: 'db', size: 1, ...own },
      ];
      expect(await check(id, { AWS_ZONE_COUNT: '2' }, { pools })).toMatchObject({ status: 'block', field });
    }
  });

  test('workers are spread over the cluster’s zones that have their type, and versions come from the images', async () => {
    const zonesOf = (variables: object) =>
      callAccount(answers(variables), signal, 30, ({ zones }, filled) =>
        zones!(filled, resolvedPools(filled, aws.info.honours)[0], signal),
      );
    expect(await zonesOf({})).toEqual(['a', 'b', 'c'].map((letter) => REGION + letter));
    // us-east-1e has no t3.
    const everyZone = { AWS_REGION: 'us-east-1', AWS_ZONE_COUNT: '6' };
    expect(await zonesOf(everyZone)).toEqual(['a', 'b', 'c', 'd', 'f'].map((letter) => `us-east-1${letter}`));
    expect(await check('aws-zones', everyZone)).toMatchObject({
      status: 'block',
      field: 'variables.AWS_CONTROL_PLANE_MACHINE_TYPE',
    });
    const mayNotAsk = withKey(await moto.addUser('controllers', policy('ec2:DescribeAvailabilityZones')));
    expect(await zonesOf({ ...everyZone, ...mayNotAsk })).toHaveLength(6);

    const versionsOf = (variables: object) =>
      callAccount(answers(variables), signal, 30, ({ imageVersions }, filled) => imageVersions!(filled, signal));
    expect(await versionsOf({})).toEqual(expect.arrayContaining(['v1.34.3', 'v1.33.5']));
    expect(await versionsOf({ AWS_NODE_MACHINE_TYPE: 't4g.large' })).toEqual([]);
    expect(await versionsOf({ AWS_AMI_ID: IMAGES.older.ami_id })).toEqual(['v1.33.5']);
  });

  test('what the identity may not look at is a warning', async () => {
    const results = await platformChecks(answers(withKey(await moto.addUser('builder', policy('ec2:*')))));
    expect(results.filter(({ status }) => status !== 'pass')).toMatchObject([
      { id: 'aws-iam', status: 'warn', detail: expect.stringContaining('iam:GetInstanceProfile') },
    ]);
  });

  test('the repair creates what it says, and carries on where it was cut short', async () => {
    expect(await check('aws-iam', { AWS_NODE_INSTANCE_PROFILE: 'mine' })).not.toHaveProperty('repair');
    const offered = await check('aws-iam');
    expect(offered).toMatchObject({ status: 'block' });
    {
      using _cut = moto.intercept(({ action }) =>
        action === 'AddRoleToInstanceProfile' ? { status: 400, body: '' } : undefined,
      );
      await expect(repairCheck('aws-iam', answers(), signal)).rejects.toMatchObject({ code: 'aws-failed' });
    }
    expect(await check('aws-iam')).toMatchObject({ status: 'block', detail: expect.stringContaining('has no role') });
    await repairCheck('aws-iam', answers(), signal);
    expect(await check('aws-iam')).toMatchObject({ status: 'pass' });

    const { Policies } = await moto.iam.send(new iam.ListPoliciesCommand({ Scope: 'Local' }));
    const { InstanceProfiles } = await moto.iam.send(new iam.ListInstanceProfilesCommand());
    const made = [
      ...Policies!.map(({ PolicyName }) => `IAM policy ${PolicyName}`),
      ...InstanceProfiles!.flatMap((one) => [
        `IAM role ${one.Roles![0].RoleName}`,
        `Instance profile ${one.InstanceProfileName}`,
      ]),
    ];
    expect(made.toSorted()).toEqual(offered!.repair!.creates.toSorted());
    const attached = async (RoleName: string) =>
      (await moto.iam.send(new iam.ListAttachedRolePoliciesCommand({ RoleName }))).AttachedPolicies!.map(
        ({ PolicyName }) => PolicyName!.split('.')[0],
      );
    expect(await attached(NODE_PROFILE)).toEqual(['nodes']);
    expect(new Set(await attached(CONTROL_PLANE_PROFILE))).toEqual(
      new Set(['control-plane', 'nodes', 'controllers', 'csi']),
    );
  });
});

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

const answersWith = (variables: object, more = {}) => ({
  ...aws.info.defaults,
  kubernetesVersion: 'v1.34.3',
  name: 'demo',
  ...more,
  variables: { AWS_REGION: REGION, ...variables },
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
  const temporary = await moto.assumeRole('mover');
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
