// What the default AWS test leaves out: every key and optional answer, and credentials that expire during a run.
import { once } from 'node:events';
import { createServer } from 'node:net';
import {
  DescribeNatGatewaysCommand,
  DescribeSecurityGroupsCommand,
  DescribeVolumesCommand,
  DescribeVpcsCommand,
} from '@aws-sdk/client-ec2';
import { expect, test } from 'vitest';
import { CONTROL_PLANE_PROFILE } from '../../electron/engine/platforms/aws/questions.ts';
import { TestHome } from '../support/home.ts';
import { everyKeyFile, startOneWorkerOfEach } from '../support/clouds/every-key.ts';
import { IMAGES, type Moto, processOutput, REGION, startMoto } from '../support/clouds/moto.ts';

const PATIENTLY = { timeout: 600_000, interval: 500 };

/** The ranges and the groups that a security group lets in, on a port or by a protocol. */
async function sourcesOf({ ec2 }: Moto, group: string, portOrProtocol: number | string) {
  const groups = (await ec2.send(new DescribeSecurityGroupsCommand())).SecurityGroups!;
  return groups
    .find(({ GroupName }) => GroupName === group)!
    .IpPermissions!.filter(({ FromPort, IpProtocol }) => [FromPort, IpProtocol].includes(portOrProtocol))
    .flatMap(({ IpRanges = [], UserIdGroupPairs = [] }) => [
      ...IpRanges.map(({ CidrIp }) => CidrIp!),
      ...UserIdGroupPairs.map((pair) => groups.find(({ GroupId }) => GroupId === pair.GroupId)!.GroupName!),
    ])
    .toSorted();
}

test(
  'a cluster in the user’s VPC outlasts its first credentials, and leaves that VPC as it was',
  { timeout: 1_200_000 },
  async () => {
    await using moto = await startMoto();
    // No instance boots, so the load balancer hangs up.
    await using balancer = createServer((socket) => socket.destroy());
    await once(balancer.listen(moto.balancer.port, moto.balancer.host), 'listening');
    const { vpc, privateSubnet, publicSubnet } = await moto.addVpc('10.20');
    const [first, second] = [await moto.assumeRole('first'), await moto.assumeRole('second')];
    const atTheStart = await moto.inventory();

    await using home = new TestHome();
    for (const name of Object.keys(home.env)) if (name.startsWith('AWS_')) delete home.env[name];
    const printed = home.file('printed.json', processOutput(first, 3600));
    // Whenever it is asked, it gives credentials with a minute left.
    const tool = `console.log(JSON.stringify({ ...require(process.argv[2]), Expiration: new Date(Date.now() + 60_000) }))`;
    const command = [process.execPath, home.file('tool.cjs', tool), printed].map((word) => `"${word}"`).join(' ');
    Object.assign(home.env, {
      HOME: home.file(''),
      AWS_EC2_METADATA_SERVICE_ENDPOINT: moto.endpoint,
      AWS_CONFIG_FILE: home.file('config', `[default]\ncredential_process = ${command}\n`),
    });
    const variables = {
      AWS_ENDPOINT_URL: moto.endpoint,
      AWS_REGION: REGION,
      AWS_VPC_ID: vpc,
      AWS_SUBNET_IDS: `${privateSubnet}, ${publicSubnet}`,
      AWS_LOAD_BALANCER_SCHEME: 'internal',
      AWS_AMI_ID: IMAGES.ownArm.ami_id,
      AWS_CONTROL_PLANE_MACHINE_TYPE: 't4g.large',
      AWS_NODE_MACHINE_TYPE: 't4g.large',
      AWS_ROOT_VOLUME_GIB: '42',
      POD_NETWORK: 'none',
    };
    // The first is the VPC's own range, which the provider adds too.
    const apiAllowedRanges = ['10.20.0.0/16', '10.99.0.0/16'];
    const answers = { version: 1, name: 'demo', platform: 'aws', variables, apiAllowedRanges };
    const file = home.file('answers.yaml', JSON.stringify(answers));

    // AWS stops taking the first credentials as the instance is asked for.
    using _refusal = moto.intercept(({ action, accessKeyId }) => {
      if (action !== 'RunInstances' || accessKeyId !== first.accessKeyId) return;
      home.file('printed.json', processOutput(second, 3600));
      const error = '<Code>RequestExpired</Code><Message>Request has expired.</Message>';
      return { status: 400, body: `<Response><Errors><Error>${error}</Error></Errors></Response>` };
    });
    const creating = home.start('--json', 'cluster', 'create', '-f', file, '--repair', 'aws-iam');
    await creating.untilStep('control-plane');
    await expect.poll(async () => (await moto.inventory()).instances, PATIENTLY).toHaveLength(1);
    const keys = moto.calls.flatMap(({ byController, accessKeyId }) => (byController ? [accessKeyId] : []));
    expect([...new Set(keys)]).toEqual([first.accessKeyId, second.accessKeyId]);

    const { instances, ...rest } = await moto.inventory();
    expect(rest).toMatchObject({ vpcs: atTheStart.vpcs, natGateways: 1, balancers: 1 });
    expect(instances[0]).toMatchObject({ SubnetId: privateSubnet, ImageId: IMAGES.ownArm.ami_id });
    expect(instances[0].KeyName).toBeFalsy();
    const VolumeIds = instances[0].BlockDeviceMappings!.map(({ Ebs }) => Ebs!.VolumeId!);
    expect((await moto.ec2.send(new DescribeVolumesCommand({ VolumeIds }))).Volumes).toMatchObject([{ Size: 42 }]);
    expect(await sourcesOf(moto, 'demo-apiserver-lb', 6443)).toEqual(apiAllowedRanges);
    expect(await sourcesOf(moto, 'demo-node', '-1')).toEqual(['demo-controlplane', 'demo-node']);

    expect((await creating.signal('SIGINT')).code).toBe(130);
    await home.ok('cluster', 'delete', 'demo', '--yes');
    expect(await moto.inventory()).toEqual(atTheStart);
  },
);

test('a file with every key reaches AWS: pools, zones, spot, tags and rules', { timeout: 1_200_000 }, async () => {
  await using moto = await startMoto();
  await using balancer = createServer((socket) => socket.destroy());
  await once(balancer.listen(moto.balancer.port, moto.balancer.host), 'listening');
  const atTheStart = await moto.inventory();
  await using home = new TestHome();
  for (const name of Object.keys(home.env)) if (name.startsWith('AWS_')) delete home.env[name];
  Object.assign(home.env, moto.env, { HOME: home.file('') });
  const apiAllowedRanges = ['198.51.100.7/32', '203.0.113.0/24'];
  const file = await everyKeyFile(home, 'aws', {
    name: 'demo',
    tags: { team: 'Shop floor' },
    apiAllowedRanges,
    variables: { POD_NETWORK: 'flannel' },
    pools: [
      { name: 'web', size: 3, labels: { tier: 'web' }, taints: ['dedicated=web:NoSchedule'] },
      {
        name: 'batch',
        size: 1,
        machineType: 'm6g.xlarge',
        diskGiB: 100,
        zones: [`${REGION}c`],
        spot: true,
        variables: { AWS_AMI_ID: IMAGES.ownArm.ami_id, AWS_NODE_INSTANCE_PROFILE: CONTROL_PLANE_PROFILE },
      },
    ],
  });

  const creating = home.start('--json', 'cluster', 'create', '-f', file, '--repair=aws-iam', '--secrets=file');
  await creating.untilStep('control-plane');
  await expect.poll(async () => (await moto.inventory()).instances, PATIENTLY).toHaveLength(1);
  await startOneWorkerOfEach(home, home.kubectl(home.inCluster('demo', 'system/tmp/kubeconfig')));
  await expect.poll(async () => (await moto.inventory()).instances, PATIENTLY).toHaveLength(5);

  const tagged = { Filters: [{ Name: 'tag:team', Values: ['Shop floor'] }] };
  const { Volumes } = await moto.ec2.send(new DescribeVolumesCommand(tagged));
  const { instances } = await moto.inventory();
  const described = instances.map(
    ({ InstanceId, Tags, InstanceType, Placement, InstanceLifecycle, IamInstanceProfile }) => {
      const tags = Object.fromEntries(Tags!.map(({ Key, Value }) => [Key, Value]));
      const disk = Volumes!.find(({ Attachments }) => Attachments![0].InstanceId === InstanceId)?.Size;
      const role = /([\w-]+)\.cluster-api/.exec(IamInstanceProfile!.Arn!)![1];
      return [
        tags.Name,
        tags.team,
        InstanceType,
        disk,
        Placement!.AvailabilityZone,
        InstanceLifecycle ?? 'on demand',
        role,
      ].join(', ');
    },
  );
  expect(described.toSorted()).toEqual([
    `demo-batch, Shop floor, m6g.xlarge, 100, ${REGION}c, spot, control-plane`,
    expect.stringMatching(/^demo-control-plane-\w+, Shop floor, t3.large, 40, .*, on demand, control-plane$/),
    `demo-web, Shop floor, t3.large, 40, ${REGION}a, on demand, nodes`,
    `demo-web-z2, Shop floor, t3.large, 40, ${REGION}b, on demand, nodes`,
    `demo-web-z3, Shop floor, t3.large, 40, ${REGION}c, on demand, nodes`,
  ]);
  expect(instances.filter(({ ImageId }) => ImageId === IMAGES.ownArm.ami_id)).toMatchObject([
    { InstanceType: 'm6g.xlarge' },
  ]);
  expect((await moto.ec2.send(new DescribeVpcsCommand(tagged))).Vpcs).toHaveLength(1);

  const { NatGateways } = await moto.ec2.send(new DescribeNatGatewaysCommand());
  const ofNodes = NatGateways!.map(({ NatGatewayAddresses }) => `${NatGatewayAddresses![0].PublicIp}/32`);
  expect(await sourcesOf(moto, 'demo-apiserver-lb', 6443)).toEqual([...apiAllowedRanges, ...ofNodes].toSorted());
  expect(await sourcesOf(moto, 'demo-node', 30_000)).toEqual(['10.0.0.0/16']);
  expect(await sourcesOf(moto, 'demo-node', 8472)).toEqual(['demo-controlplane', 'demo-node']);
  expect(await sourcesOf(moto, 'demo-node', 179)).toEqual([]);

  expect((await creating.signal('SIGINT')).code).toBe(130);
  await home.ok('cluster', 'delete', 'demo', '--yes');
  expect(await moto.inventory()).toEqual(atTheStart);
});
