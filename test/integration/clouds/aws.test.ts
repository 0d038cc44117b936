// Upstream's AWS provider and the default template against moto: one cluster, from the command line.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as ec2 from '@aws-sdk/client-ec2';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { CONTROL_PLANE_PROFILE, NODE_PROFILE } from '../../../electron/engine/platforms/aws/questions.ts';
import { DAEMON_SET } from '../../../shared/node/kube/objects.ts';
import { watchForCanary } from '../../support/clouds/canary.ts';
import { type Started, succeeded } from '../../support/command.ts';
import { type Guest, startGuest } from '../../support/clouds/guest.ts';
import { TestHome } from '../../support/home.ts';
import { IMAGES, type Moto, MOTO_ACCOUNT, processOutput, startMoto } from '../../support/clouds/moto.ts';
import { commandLineOf, descendantsOf, environmentOf } from '../../support/processes.ts';

const PATIENTLY = { timeout: 240_000, interval: 200 };
const stack = new AsyncDisposableStack();
const texts: string[] = [];
let moto: Moto, home: TestHome, guest: Guest, canary: ReturnType<typeof watchForCanary>;
let temporary: Awaited<ReturnType<Moto['assumeRole']>>;
let creating: Started;
let atTheStart: Awaited<ReturnType<Moto['inventory']>>;

beforeAll(async () => {
  moto = stack.use(await startMoto());
  home = stack.use(new TestHome());
  guest = stack.use(await startGuest({ home, name: 'demo', ...moto.balancer }));
  temporary = await moto.assumeRole('deployer');
  canary = stack.use(watchForCanary(moto.key.secretAccessKey, temporary.secretAccessKey));
  await moto.ec2.send(new ec2.CreateKeyPairCommand({ KeyName: 'a$b$&c' }));
  atTheStart = await moto.inventory();

  // What upstream's quick start has a user export, and the way to moto.
  const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, ...rest } = moto.env;
  const profile = `[default]\naws_access_key_id = ${AWS_ACCESS_KEY_ID}\naws_secret_access_key = ${AWS_SECRET_ACCESS_KEY}\n`;
  for (const name of Object.keys(home.env)) if (name.startsWith('AWS_')) delete home.env[name];
  Object.assign(home.env, rest, guest.variables, {
    HOME: home.file(''),
    SLIPWAY_KEYCHAIN: 'off',
    AWS_B64ENCODED_CREDENTIALS: Buffer.from(profile).toString('base64'),
    AWS_SSH_KEY_NAME: 'a$b$&c',
    AWS_CONTROL_PLANE_MACHINE_TYPE: 't3.large',
    AWS_NODE_MACHINE_TYPE: 't3.medium',
  });
});
afterAll(() => stack.disposeAsync());

const CREATE = ['cluster', 'create', 'demo', '--platform', 'aws', '--set', 'workers=1'];
const controllerCalls = () => moto.calls.filter(({ byController }) => byController);
const troubleWith =
  (words: RegExp) =>
  ({ type, trouble }: any) =>
    type === 'trouble' && words.test(`${trouble?.source}: ${trouble?.message}`);

function remember<Outcome extends { stdout: string; stderr: string }>(outcome: Outcome) {
  texts.push(outcome.stdout, outcome.stderr);
  return outcome;
}

test('without the instance profiles nothing is created, and the repair is offered', async () => {
  expect(succeeded(remember(await home.run(...CREATE, '--dry-run'))).stdout).toContain('kind: AWSCluster');
  expect(moto.calls).toEqual([]);

  const refused = remember(await home.run(...CREATE));
  expect(refused.code).not.toBe(0);
  expect(refused.stderr).toContain('--repair aws-iam');
  expect(home.clusterNames()).toEqual([]);
});

test('the controller signs with the user’s key, and its own errors come to the top', async () => {
  const unknownKey = moto.intercept(({ byController, headers }) => {
    if (byController) headers.authorization = headers.authorization!.replace(moto.key.accessKeyId, 'AKIAREVOKED');
  });
  using _imageWithdrawn = moto.intercept(({ byController, action }) =>
    byController && action === 'DescribeImages' ? { status: 200, body: '<DescribeImagesResponse/>' } : undefined,
  );
  creating = home.start('--json', ...CREATE, '--repair', 'aws-iam');

  const { trouble } = await creating.until(troubleWith(/^AWSCluster\/demo: .*AuthFailure/));
  expect(trouble.remedy).toContain('cluster credentials');
  expect(controllerCalls()[0]).toMatchObject({ accessKeyId: moto.key.accessKeyId });
  unknownKey[Symbol.dispose]();

  const [controller] = descendantsOf(creating.pid).filter((pid) => /^\S*\/bin\/aws /.test(commandLineOf(pid)));
  const environment = environmentOf(controller);
  expect(Object.keys(environment).filter((name) => name.startsWith('AWS_'))).toEqual([
    'AWS_EC2_METADATA_DISABLED',
    'AWS_CONFIG_FILE',
  ]);
  expect(environment.HOME).toContain(home.env.XDG_RUNTIME_DIR);
  for (const name of readdirSync(environment.HOME)) expect(statSync(join(environment.HOME, name)).mode & 0o077).toBe(0);

  await creating.until(troubleWith(/found no AMIs with name "capa-ami-ubuntu-24.04/));
  expect(await moto.inventory()).toMatchObject({
    instances: [],
    vpcs: atTheStart.vpcs + 1,
    natGateways: 3,
    balancers: 1,
  });
});

test('killed after AWS has started an instance but before it says so, it resumes with no duplicate', async () => {
  const killed = Promise.withResolvers<void>();
  {
    using _answerLost = moto.intercept(async ({ action }, forward) => {
      if (action !== 'RunInstances') return;
      await forward();
      creating.child.kill('SIGKILL');
      killed.resolve();
      return new Promise(() => {});
    });
    await Promise.race([killed.promise, creating.done]);
    remember(await creating.done);
    await expect.poll(() => home.processes(), PATIENTLY).toEqual([]);
  }
  const interrupted = await moto.inventory();
  expect(interrupted.instances).toHaveLength(1);

  // The endpoint is kept with the cluster, and it goes on under a profile that only the user's own HOME can serve.
  for (const name of Object.keys(home.env)) if (/^AWS_(?!EC2_METADATA)/.test(name)) delete home.env[name];
  home.env.AWS_CONFIG_FILE = home.file('config', '[profile work]\ncredential_process = cat "$HOME/printed.json"\n');
  home.file('printed.json', processOutput(temporary, 3600));
  const signIn = ['--set', 'AWS_SIGN_IN=profile', '--set', 'AWS_PROFILE=work'];
  succeeded(remember(await home.run('cluster', 'credentials', 'demo', ...signIn)));
  const before = controllerCalls().length;
  succeeded(remember(await home.run('--json', 'cluster', 'resume', 'demo')));
  expect(
    new Set(
      controllerCalls()
        .slice(before)
        .map(({ accessKeyId }) => accessKeyId),
    ),
  ).toEqual(new Set([temporary.accessKeyId]));

  const { instances, ...rest } = await moto.inventory();
  const { instances: first, ...network } = interrupted;
  expect({ ...rest, secrets: 0 }).toEqual({ ...network, secrets: 0 });
  const common = { ImageId: IMAGES.project.ami_id, KeyName: 'a$b$&c' };
  const under = (profile: string) => ({ Arn: expect.stringContaining(profile) });
  expect(instances).toMatchObject([
    {
      ...common,
      InstanceId: first[0].InstanceId,
      InstanceType: 't3.large',
      IamInstanceProfile: under(CONTROL_PLANE_PROFILE),
    },
    { ...common, InstanceType: 't3.medium', IamInstanceProfile: under(NODE_PROFILE) },
  ]);
  expect(rest).toMatchObject({
    subnets: atTheStart.subnets + 6,
    addresses: 3,
    securityGroups: atTheStart.securityGroups + 5,
  });
  const daemons = await (await guest.kube()).list(DAEMON_SET, 'kube-system');
  expect(daemons.items.map(({ metadata }) => metadata.name)).toEqual([
    'aws-cloud-controller-manager',
    'calico-node',
    'ebs-csi-node',
  ]);
});

test('the name is now taken in the account, and another account’s credentials cannot delete the cluster', async () => {
  await using other = new TestHome();
  Object.assign(other.env, home.env, moto.env, { SLIPWAY_HOME: other.path });
  expect((await other.run(...CREATE)).stderr).toContain('belongs to another cluster named demo');

  using _otherAccount = moto.intercept(async ({ action }, forward) => {
    if (action !== 'GetCallerIdentity') return;
    const reply = await forward();
    return { ...reply, body: reply.body.replaceAll(MOTO_ACCOUNT, '210987654321') };
  });
  const { result } = remember(await home.run('--json', 'cluster', 'delete', 'demo', '--yes'));
  expect(result.error).toMatchObject({ code: 'aws-wrong-account', message: expect.stringContaining(MOTO_ACCOUNT) });
  expect(home.clusterNames()).toEqual(['demo']);
});

test('delete leaves the account as it was, and no secret was written anywhere', async () => {
  canary.search(home);
  succeeded(remember(await home.run('--json', 'cluster', 'delete', 'demo', '--yes')));
  expect(await moto.inventory()).toEqual(atTheStart);
  expect(home.clusterNames()).toEqual([]);
  expect(await canary.findings({ home, texts })).toEqual([]);
  // A request for instance metadata would be here, unsigned.
  expect(moto.calls.filter(({ accessKeyId }) => !accessKeyId)).toEqual([]);
});
