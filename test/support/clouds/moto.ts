// An AWS account on loopback: moto, which checks every signature and permission, behind a relay that records.
import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import * as ec2Api from '@aws-sdk/client-ec2';
import {
  DescribeLoadBalancersCommand,
  DescribeTargetGroupsCommand,
  ElasticLoadBalancingV2Client,
} from '@aws-sdk/client-elastic-load-balancing-v2';
import { ListSecretsCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import {
  CreateAccessKeyCommand,
  CreateRoleCommand,
  PutRolePolicyCommand,
  CreateUserCommand,
  IAMClient,
  PutUserPolicyCommand,
} from '@aws-sdk/client-iam';
import { AssumeRoleCommand, STSClient } from '@aws-sdk/client-sts';
import { KUBERNETES_VERSION } from '../../../electron/engine/components/pins.ts';
import type { AccessKey } from '../../../electron/engine/platforms/aws/sign-in.ts';
import { findPythonTool, MOTO } from '../../../scripts/setup/python-tools.ts';
import { LOOPBACK, portOf } from '../../../shared/node/process/ports.ts';

export const REGION = 'eu-west-1';
export const MOTO_ACCOUNT = '123456789012';
const PROJECT_ACCOUNT = '819546954734';
const API_SERVER_PORT = 6443;

const image = (ami_id: string, owner_id: string, name: string, architecture = 'x86_64') => ({
  ami_id,
  owner_id,
  name,
  architecture,
  public: true,
  virtualization_type: 'hvm',
  root_device_type: 'ebs',
});

export const IMAGES = {
  project: image('ami-0a0a0a01', PROJECT_ACCOUNT, `capa-ami-ubuntu-24.04-${KUBERNETES_VERSION}-1760000000`),
  older: image('ami-0a0a0a02', PROJECT_ACCOUNT, 'capa-ami-ubuntu-24.04-v1.33.5-1750000000'),
  ownArm: image('ami-0b0b0b01', MOTO_ACCOUNT, `hardened-${KUBERNETES_VERSION}`, 'arm64'),
};

export interface AwsCall {
  action: string;
  path: string;
  body: string;
  headers: http.IncomingHttpHeaders;
  accessKeyId?: string;
  /** Made by upstream's controller, and not by Slipway or the test. */
  byController: boolean;
  status?: number;
}

/** Answers in moto's place, or resolves to nothing to let the call through. `forward` gives it to moto at once. */
export type Interception = (call: AwsCall, forward: () => Promise<Reply>) => Promise<Reply | void> | Reply | void;
type Reply = { status: number; body: string; headers?: http.IncomingHttpHeaders };

export function policy(Action: string | string[]) {
  return JSON.stringify({ Version: '2012-10-17', Statement: [{ Effect: 'Allow', Action, Resource: '*' }] });
}

/** What a `credential_process` prints. */
export function processOutput({ accessKeyId, secretAccessKey, sessionToken }: AccessKey, secondsLeft: number) {
  const key = { AccessKeyId: accessKeyId, SecretAccessKey: secretAccessKey, SessionToken: sessionToken };
  return JSON.stringify({ Version: 1, ...key, Expiration: new Date(Date.now() + secondsLeft * 1000) });
}

export function trusting(AWS: string) {
  return JSON.stringify({
    Version: '2012-10-17',
    Statement: [{ Effect: 'Allow', Action: 'sts:AssumeRole', Principal: { AWS } }],
  });
}

/** Where real guests run, in place of loopback. */
interface Site {
  /** Of the API, which the guests too must reach. */
  host: string;
  balancer: string;
  /** Instances get this address and those after it. */
  firstInstance: string;
  /** The versions of Kubernetes that the project has an image for. */
  versions: string[];
}

async function startServer(stack: AsyncDisposableStack, balancerAddress: string, site?: Site) {
  const moto = findPythonTool(MOTO);
  if (!moto) throw new Error('moto is not installed. Run `npm run setup`.');
  const folder = stack.use(mkdtempDisposableSync(join(tmpdir(), 'slipway-moto-'))).path;
  const images = site?.versions.map((version, index) =>
    image(`ami-0c0c0c0${index}`, PROJECT_ACCOUNT, `capa-ami-ubuntu-24.04-${version}-1760000000`),
  );
  writeFileSync(join(folder, 'images.json'), JSON.stringify(images ?? Object.values(IMAGES)));
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    PYTHONPATH: moto.packages,
    AWS_EC2_METADATA_DISABLED: 'true',
    MOTO_AMIS_PATH: join(folder, 'images.json'),
    MOTO_EC2_ENABLE_INSTANCE_TYPE_VALIDATION: 'true',
    MOTO_ENABLE_KEYPAIR_VALIDATION: 'true',
    MOTO_ENABLE_AMI_VALIDATION: 'true',
    LOAD_BALANCER_ADDRESS: balancerAddress,
    FIRST_INSTANCE_ADDRESS: site?.firstInstance,
  };
  const child = spawn(moto.python, [join(import.meta.dirname, 'moto-server.py')], { env });
  const ended = text(child.stderr);
  stack.defer(async () => void (child.kill('SIGKILL'), await ended));
  const port = await Promise.race([once(child.stdout, 'data'), ended]);
  if (typeof port === 'string') throw new Error(`moto did not start:\n${port}`);
  return Number(String(port[0]));
}

async function startRelay(stack: AsyncDisposableStack, port: number, host = LOOPBACK) {
  const calls: AwsCall[] = [];
  const interceptions = new Set<Interception>();
  async function relay(request: http.IncomingMessage, response: http.ServerResponse) {
    const { method, url: path = '', headers } = request;
    const body = await buffer(request);
    const call: AwsCall = {
      action: new URLSearchParams(String(body)).get('Action') ?? String(headers['x-amz-target'] ?? ''),
      path,
      body: String(body),
      headers,
      accessKeyId: /Credential=(\w+)\//.exec(headers.authorization ?? '')?.[1],
      byController: /aws-sdk-go/.test(headers['user-agent'] ?? ''),
    };
    calls.push(call);
    async function forward() {
      const onward = http.request({ host: LOOPBACK, port, method, path, headers, agent: false }).end(body);
      const [answer] = (await once(onward, 'response')) as [http.IncomingMessage];
      return { status: answer.statusCode!, headers: answer.headers, body: await text(answer) };
    }
    let reply: Reply | void = undefined;
    for (const intercept of interceptions) reply ??= await intercept(call, forward);
    reply ??= await forward();
    call.status = reply.status;
    response.writeHead(reply.status, reply.headers).end(reply.body);
  }
  const server = http.createServer(
    (request, response) => void relay(request, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, host), 'listening');
  stack.defer(() => void server.close().closeAllConnections());
  const intercept = (interception: Interception): Disposable => {
    interceptions.add(interception);
    return { [Symbol.dispose]: () => void interceptions.delete(interception) };
  };
  return { endpoint: `http://${host}:${portOf(server)}`, calls, intercept };
}

async function addUser(iam: IAMClient, UserName: string, PolicyDocument: string) {
  await iam.send(new CreateUserCommand({ UserName }));
  await iam.send(new PutUserPolicyCommand({ UserName, PolicyName: 'rights', PolicyDocument }));
  const { AccessKey } = await iam.send(new CreateAccessKeyCommand({ UserName }));
  return { accessKeyId: AccessKey!.AccessKeyId!, secretAccessKey: AccessKey!.SecretAccessKey! };
}

/** Temporary credentials, for a new role with every right. */
async function assumeRole(iam: IAMClient, sts: STSClient, RoleName: string) {
  const AssumeRolePolicyDocument = trusting(`arn:aws:iam::${MOTO_ACCOUNT}:user/admin`);
  const { Role } = await iam.send(new CreateRoleCommand({ RoleName, AssumeRolePolicyDocument }));
  await iam.send(new PutRolePolicyCommand({ RoleName, PolicyName: 'rights', PolicyDocument: policy('*') }));
  const { Credentials: given } = await sts.send(new AssumeRoleCommand({ RoleArn: Role!.Arn, RoleSessionName: 'test' }));
  return {
    accessKeyId: given!.AccessKeyId!,
    secretAccessKey: given!.SecretAccessKey!,
    sessionToken: given!.SessionToken!,
  };
}

/** A /16 with a public subnet, and a private one behind a NAT gateway. */
async function addVpc(ec2: ec2Api.EC2Client, prefix: string) {
  const VpcId = (await ec2.send(new ec2Api.CreateVpcCommand({ CidrBlock: `${prefix}.0.0/16` }))).Vpc!.VpcId!;
  async function addSubnet(index: number, wayOut: object) {
    const place = { VpcId, CidrBlock: `${prefix}.${index}.0/24`, AvailabilityZone: `${REGION}a` };
    const SubnetId = (await ec2.send(new ec2Api.CreateSubnetCommand(place))).Subnet!.SubnetId!;
    const { RouteTableId } = (await ec2.send(new ec2Api.CreateRouteTableCommand({ VpcId }))).RouteTable!;
    await ec2.send(new ec2Api.CreateRouteCommand({ RouteTableId, DestinationCidrBlock: '0.0.0.0/0', ...wayOut }));
    await ec2.send(new ec2Api.AssociateRouteTableCommand({ RouteTableId, SubnetId }));
    return SubnetId;
  }
  const { InternetGatewayId } = (await ec2.send(new ec2Api.CreateInternetGatewayCommand())).InternetGateway!;
  await ec2.send(new ec2Api.AttachInternetGatewayCommand({ VpcId, InternetGatewayId }));
  const publicSubnet = await addSubnet(0, { GatewayId: InternetGatewayId });
  const { AllocationId } = await ec2.send(new ec2Api.AllocateAddressCommand());
  const { NatGateway } = await ec2.send(new ec2Api.CreateNatGatewayCommand({ SubnetId: publicSubnet, AllocationId }));
  return { vpc: VpcId, publicSubnet, privateSubnet: await addSubnet(1, { NatGatewayId: NatGateway!.NatGatewayId }) };
}

type ClientConfig = { endpoint: string; region: string; credentials: AccessKey };

/** What is in the account, through moto's own API. */
async function inventory(client: ClientConfig) {
  const ec2 = new ec2Api.EC2Client(client);
  const { Reservations } = await ec2.send(new ec2Api.DescribeInstancesCommand());
  const { NatGateways } = await ec2.send(new ec2Api.DescribeNatGatewaysCommand());
  const balancing = new ElasticLoadBalancingV2Client(client);
  return {
    instances: Reservations!.flatMap(({ Instances }) => Instances!).filter(({ State }) => State!.Name !== 'terminated'),
    natGateways: NatGateways!.filter(({ State }) => State !== 'deleted').length,
    vpcs: (await ec2.send(new ec2Api.DescribeVpcsCommand())).Vpcs!.length,
    subnets: (await ec2.send(new ec2Api.DescribeSubnetsCommand())).Subnets!.length,
    addresses: (await ec2.send(new ec2Api.DescribeAddressesCommand())).Addresses!.length,
    securityGroups: (await ec2.send(new ec2Api.DescribeSecurityGroupsCommand())).SecurityGroups!.length,
    balancers: (await balancing.send(new DescribeLoadBalancersCommand())).LoadBalancers!.length,
    targetGroups: (await balancing.send(new DescribeTargetGroupsCommand())).TargetGroups!.length,
    secrets: (await new SecretsManagerClient(client).send(new ListSecretsCommand())).SecretList!.length,
  };
}

export async function startMoto(site?: Site) {
  await using stack = new AsyncDisposableStack();
  // The provider fixes the port, so the address is what keeps two tests apart.
  const host = site?.balancer ?? `127.${randomInt(64, 128)}.${randomInt(256)}.${randomInt(1, 255)}`;
  const balancer = { host, port: API_SERVER_PORT };
  const port = await startServer(stack, balancer.host, site);
  const relay = await startRelay(stack, port, site?.host);

  const direct = { endpoint: `http://${LOOPBACK}:${port}`, region: REGION, defaultsMode: 'standard' as const };
  const anyone = new IAMClient({ ...direct, credentials: { accessKeyId: 'none', secretAccessKey: 'none' } });
  const key = await addUser(anyone, 'admin', policy('*'));
  const checking = { method: 'POST', headers: { 'content-type': 'text/plain' }, body: '0' };
  if (!(await fetch(`${direct.endpoint}/moto-api/reset-auth`, checking)).ok) throw new Error('moto checks no key.');

  const iam = new IAMClient({ ...direct, credentials: { ...key } });
  const ec2 = new ec2Api.EC2Client({ ...direct, credentials: { ...key } });
  const sts = new STSClient({ ...direct, credentials: { ...key } });
  const owned = stack.move();
  return {
    ...relay,
    /** Where every load balancer leads, which is where to play the guest. */
    balancer,
    /** That of an administrator. */
    key,
    /** moto's own API, which bypasses the relay. */
    ec2,
    iam,
    sts,
    balancing: new ElasticLoadBalancingV2Client({ ...direct, credentials: { ...key } }),
    inventory: () => inventory({ ...direct, credentials: { ...key } }),
    addUser: (name: string, rights: string) => addUser(iam, name, rights),
    assumeRole: (name: string) => assumeRole(iam, sts, name),
    addVpc: (prefix: string) => addVpc(ec2, prefix),
    /** What a user would export. Should anything ask for instance metadata, the relay records it. */
    env: {
      AWS_ENDPOINT_URL: relay.endpoint,
      AWS_EC2_METADATA_SERVICE_ENDPOINT: relay.endpoint,
      AWS_REGION: REGION,
      AWS_ACCESS_KEY_ID: key.accessKeyId,
      AWS_SECRET_ACCESS_KEY: key.secretAccessKey,
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

export type Moto = Awaited<ReturnType<typeof startMoto>>;
