// What the default AWS test leaves out: every optional answer, and credentials that expire during a run.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { DescribeVolumesCommand } from '@aws-sdk/client-ec2';
import { expect, test } from 'vitest';
import { TestHome } from '../support/home.ts';
import { IMAGES, processOutput, REGION, startMoto } from '../support/clouds/moto.ts';

const PATIENTLY = { timeout: 600_000, interval: 500 };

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
    };
    const file = home.file('answers.yaml', JSON.stringify({ version: 1, name: 'demo', platform: 'aws', variables }));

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

    expect((await creating.signal('SIGINT')).code).toBe(130);
    await home.ok('cluster', 'delete', 'demo', '--yes');
    expect(await moto.inventory()).toEqual(atTheStart);
  },
);
