// The life of the example charms, on the real ops library and in real pods. Each test goes on from the one before.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { HELLO, KEEPER } from '../../support/models/charms.ts';
import { TestModel } from '../../support/models/model.ts';

const PATIENTLY = { timeout: 120_000, interval: 1000 };
const model = new TestModel();
beforeAll(() => model.create());
afterAll(() => model[Symbol.asyncDispose]());

const hooksOf = async (unit: string) => (await model.status(unit)).history.map(({ name }: any) => name);
const fetchPage = async (unit: string) => (await model.app('run', unit, 'fetch')).results;
const password = async () => (await model.app('run', 'keeper/leader', 'get-password')).results.password;
const deletePod = (name: string) => model.kubectl('delete', 'pod', '-n', model.name, name);

test('a deploy ends with the unit active in a pod that serves, and a second changes nothing', async () => {
  const { units } = await model.app('deploy', HELLO, 'web');
  expect(units).toMatchObject([{ name: 'web/0', leader: true, status: 'active', message: 'serving on port 8080' }]);
  expect(await hooksOf('web.unit-0')).toEqual(['install', 'leader-elected', 'config-changed', 'start']);
  expect(await fetchPage('web/0')).toEqual({ page: 'Hello, world', pod: units[0].pod });

  const versions = async () =>
    (await model.get('statefulset/web-operator', 'secret/web-operator-config', 'secret/web.application')).items.map(
      ({ metadata }: any) => metadata.resourceVersion,
    );
  const before = await versions();
  expect((await model.app('deploy', HELLO, 'web')).units).toEqual(units);
  expect(await versions()).toEqual(before);
  expect((await model.start('deploy', KEEPER, 'web').done).result.error.code).toBe('application-exists');
});

test("the operator has Juju's shape, with its keys in a Secret", async () => {
  const { spec } = await model.get('statefulset', 'web-operator');
  expect(spec.selector.matchLabels).toEqual({
    'operator.juju.is/name': 'web',
    'operator.juju.is/target': 'application',
  });
  expect(spec.template.spec.initContainers).toMatchObject([
    { name: 'juju-init', image: expect.stringContaining('/jujud-operator:') },
  ]);
  expect(spec.template.spec.containers).toMatchObject([
    { name: 'juju-operator', image: expect.stringContaining('/charm-base:') },
  ]);
  expect(spec.volumeClaimTemplates).toMatchObject([{ metadata: { name: 'charm' } }]);
  expect(Object.keys((await model.get('secret', 'web-operator-config')).data)).toEqual([
    'operator.yaml',
    'web-agent.conf',
  ]);
  expect(JSON.stringify(await model.get('configmaps'))).not.toMatch(/PRIVATE KEY/);
});

test('a configured value reaches the workload exactly as it was typed', async () => {
  const greeting = `no: "it's" $(é) = #1`;
  await model.app('config', 'web', `greeting=${greeting}`, 'port=9090');
  expect((await model.app('config', 'web')).config).toEqual({ greeting, port: 9090, shout: false });
  expect((await fetchPage('web/0')).page).toBe(greeting);
});

test('a command runs in the workload container, with hook commands', async () => {
  const { stdout } = await model.app('exec', 'web/0', '--', 'sh', '-c', 'ls /srv/hello; config-get port');
  expect(stdout.trim().split('\n')).toEqual(['page.txt', 'server.py', '9090']);
  const failed = await model.start('exec', 'web/0', '--', 'sh', '-c', 'echo no >&2; exit 7').done;
  expect([failed.code, failed.result.exitCode, failed.result.stderr]).toEqual([1, 7, 'no\n']);
});

test('scaling to 3 gives three active units in three pods, with one leader', async () => {
  const { units } = await model.app('scale', 'web', '3');
  expect(units.map(({ status }: any) => status)).toEqual(['active', 'active', 'active']);
  expect(new Set(units.map(({ pod }: any) => pod)).size).toBe(3);
  expect(units.filter(({ leader }: any) => leader)).toHaveLength(1);
  expect((await fetchPage('web/2')).pod).toBe(units[2].pod);
});

test("the leader's pod is replaced, and initialised again", async () => {
  const leader = (await model.status('web')).leader;
  const record = `web.unit-${leader.split('/')[1]}`;
  const old = (await model.status(record)).pod.name;
  await deletePod(old);
  await expect
    .poll(async () => (await model.status(record)).pod, PATIENTLY)
    .toMatchObject({ ready: true, name: expect.not.stringMatching(old) });
  expect((await fetchPage('web/leader')).pod).toBe((await model.status(record)).pod.name);
});

test('a replaced operator carries on, with the same pods and no hook run twice', async () => {
  const { units } = await model.app('scale', 'web', '3');
  await deletePod('web-operator-0');
  const smaller = await model.app('scale', 'web', '1');
  expect(smaller.units).toMatchObject([{ name: 'web/0', pod: units[0].pod, leader: true }]);
  expect((await fetchPage('web/0')).pod).toBe(units[0].pod);
  expect((await hooksOf('web.unit-0')).filter((name: string) => name === 'install')).toHaveLength(1);
});

test('a refresh runs the new charm in hooks and in actions, and keeps the configuration', async () => {
  const next = model.home.file('hello-2');
  cpSync(HELLO, next, { recursive: true });
  const source = join(next, 'src/charm.py');
  writeFileSync(
    source,
    readFileSync(source, 'utf8').replace('serving on', 'now on').replace('"page": page', '"text": page'),
  );
  const { units } = await model.app('refresh', 'web', next, '--config', 'greeting=Again');
  expect(units).toMatchObject([{ status: 'active', message: 'now on port 9090' }]);
  expect((await hooksOf('web.unit-0')).slice(-2)).toEqual(['upgrade-charm', 'config-changed']);
  expect((await fetchPage('web/0')).text).toBe('Again');
});

test('a secret that falls due is rotated', async () => {
  await model.app('deploy', KEEPER);
  const first = await password();
  expect(first).toMatch(/^[\w-]{24}$/);
  const due = 'slipway.io/rotate-at=2000-01-01T00:00:00Z';
  const records = ['secret', '-l', 'slipway.io/charm-secret=record'];
  await model.kubectl('annotate', '--overwrite', '-n', model.name, ...records, due);
  await expect.poll(() => hooksOf('keeper.unit-0'), PATIENTLY).toContain('secret-rotate');
  const second = await password();
  expect(second).not.toBe(first);
  expect(JSON.stringify(await model.get('configmaps'))).not.toContain(second);
});

test("a unit's volume outlives its pod", async () => {
  await model.app('run', 'keeper/0', 'add-note', 'text=007');
  await deletePod('keeper-0');
  await model.kubectl('wait', '-n', model.name, 'pod/keeper-0', '--for=create', '--timeout=120s');
  await model.kubectl('wait', '-n', model.name, 'pod/keeper-0', '--for=condition=Ready', '--timeout=120s');
  expect((await model.app('run', 'keeper/0', 'add-note', 'text=two')).results.notes).toBe('007\ntwo\n');
});

test('removing leaves nothing of an application, and does not touch another', async () => {
  expect((await model.start('remove', 'keeper').done).result.error.code).toBe('not-confirmed');
  const web = await model.objectsOf('web');
  await model.app('remove', 'keeper', '--yes', '--destroy-storage');
  expect(await model.objectsOf('keeper')).toEqual([]);
  expect(await model.objectsOf('web')).toEqual(web);
  await model.app('remove', 'web', '--yes');
  expect(await model.objectsOf('web')).toEqual([]);
});
