// A command that goes wrong ends with its cause, not with its time limit. Each test goes on from the one before.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { FAULTY_CHARM, writeCharm } from '../../support/models/charms.ts';
import { TestModel } from '../../support/models/model.ts';

const model = new TestModel();
const charm = writeCharm(model.home.file('faulty'), FAULTY_CHARM);
beforeAll(() => model.create());
afterAll(() => model[Symbol.asyncDispose]());

test('bad input changes nothing', async () => {
  for (const [args, message] of [
    [[model.home.file('faulty.charm', 'PK\u0003\u0004')], /cut short/],
    [[charm, '--config', 'size=big'], /"size" takes a whole number/],
    [[charm, '--resource', 'imag=x'], /Did you mean "image"/],
    [[charm, 'Faulty'], /not a valid application name/],
  ] as const)
    expect((await model.failure(2, 'deploy', ...args)).message).toMatch(message);
  expect((await model.failure(2, 'scale', 'faulty', '2')).code).toBe('no-such-application');
  expect(await model.objectsOf('faulty')).toEqual([]);
});

test("someone else's object of the same name is a refusal", async () => {
  await model.kubectl('create', 'service', 'clusterip', 'taken', '--tcp=80', '-n', model.name);
  expect((await model.failure(1, 'deploy', charm, 'taken')).message).toMatch(/Service "taken" already exists/);
  expect(await model.objectsOf('taken')).toEqual(['service/taken']);
});

test('an operator whose pod the cluster refuses is taken away again', async () => {
  const label = (value: string) =>
    model.kubectl('label', 'namespace', model.name, `pod-security.kubernetes.io/enforce${value}`);
  await label('=restricted');
  expect((await model.failure(1, 'deploy', charm, '--trust')).message).toMatch(
    /refuses the operator's pod.*PodSecurity/,
  );
  await label('-');
  expect(await model.objectsOf('faulty')).toEqual([]);
});

test('a failed hook is reported with its output, and can be tried again or skipped', async () => {
  const failed = await model.failure(1, 'deploy', charm, '--config', 'fault=hook');
  expect(failed).toMatchObject({
    code: 'hook-failed',
    message: expect.stringMatching(/faulty\/0.*config-changed.*the disk is on fire/),
  });
  expect((await model.failure(1, 'resolve', 'faulty/0')).code).toBe('hook-failed');
  await model.app('resolve', 'faulty/0', '--skip');
  expect((await model.status('faulty.unit-0')).agent.state).toBe('idle');
  expect((await model.failure(2, 'resolve', 'faulty/0')).code).toBe('nothing-to-resolve');
});

test('an invalid pod spec names its field, and makes no workload', async () => {
  expect((await model.failure(1, 'config', 'faulty', 'fault=spec')).message).toMatch(/prots/);
  expect((await model.objectsOf('faulty')).filter((name) => name.endsWith('/faulty'))).toEqual([]);
});

test('a pod spec that reaches the host needs trust, which can be given afterwards', async () => {
  const { message, remedy } = await model.failure(1, 'config', 'faulty', 'fault=host');
  expect(message).toMatch(/hostPath/);
  expect(remedy).toContain('slipway app config faulty --trust');
  expect((await model.app('config', 'faulty', '--trust')).units).toMatchObject([
    { status: 'active', pod: expect.any(String) },
  ]);
});

test('an image that cannot be pulled is named, and a refresh mends it', async () => {
  const refresh = (image: string) => ['faulty', charm, '--resource', `image=localhost/slipway/${image}`];
  expect(await model.failure(1, 'refresh', ...refresh('absent:1'))).toMatchObject({
    code: 'workload-failed',
    message: expect.stringContaining('absent:1'),
  });
  expect((await model.app('refresh', ...refresh('toolbox:latest'))).units).toMatchObject([{ status: 'active' }]);
});

test('a failed action fails only itself', async () => {
  expect(await model.failure(1, 'run', 'faulty/0', 'refuse')).toMatchObject({
    message: expect.stringContaining('not today'),
    results: { tried: 'yes' },
  });
  expect((await model.failure(2, 'run', 'faulty/0', 'refuze')).message).toMatch(/Did you mean "refuse"/);
  expect((await model.failure(2, 'run', 'faulty/5', 'refuse')).code).toBe('no-such-unit');
  expect((await model.status('faulty.unit-0')).agent.state).toBe('idle');
});

test('Ctrl-C stops a command in its pod', async () => {
  const { pod } = await model.status('faulty.unit-0');
  const processes = () => model.kubectl('exec', '-n', model.name, pod.name, '-c', 'main', '--', 'ps');
  const running = model.start('exec', 'faulty/0', '--', 'sleep', '4321');
  await expect.poll(processes, { timeout: 60_000, interval: 500 }).toContain('sleep 4321');
  expect((await running.signal('SIGINT')).code).toBe(130);
  expect(await processes()).not.toContain('sleep 4321');
  expect((await model.objectsOf('faulty')).filter((name) => name.includes('.task-'))).toEqual([]);
});

test('a failed stop hook holds a removal up until it is forced', async () => {
  await model.app('config', 'faulty', 'fault=stop');
  expect((await model.failure(1, 'remove', 'faulty', '--yes')).remedy).toContain('--force');
  expect((await model.failure(2, 'scale', 'faulty', '2')).code).toBe('application-dying');
  await model.app('remove', 'faulty', '--yes', '--force');
  expect(await model.objectsOf('faulty')).toEqual([]);
});
