import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { TestHome } from '../support/home.ts';

const home = new TestHome();
const folder = home.inCluster('demo');
const whole = home.file('whole');
const MACHINE = 'machines/default.demo';

beforeAll(async () => {
  await home.ok('cluster', 'create', 'demo', '--set', 'workers=0');
  await home.ok('cluster', 'stop', 'demo');
  cpSync(folder, whole, { recursive: true });
});
afterAll(() => home[Symbol.asyncDispose]());

function restore() {
  rmSync(folder, { recursive: true, force: true });
  cpSync(whole, folder, { recursive: true });
}

function truncate(file: string) {
  const bytes = readFileSync(home.inCluster('demo', file));
  const cut = bytes.subarray(0, Math.min(bytes.length / 2, 5000));
  writeFileSync(home.inCluster('demo', file), cut);
  return cut;
}

const failureOf = async (...args: string[]) =>
  (await home.run('--json', 'cluster', ...args, 'demo', '--yes', '--timeout', '2m')).result.error;

test.each([
  ['cluster.json', 'start', 'state-damaged'],
  [`${MACHINE}/machine.json`, 'start', 'state-damaged'],
  [`${MACHINE}/keys.json`, 'start', 'state-damaged'],
  ['system/encryption.json', 'delete', 'state-damaged'],
  ['system/etcd/member/snap/db', 'delete', 'process-failed'],
])('with %s truncated, %s says so, the file stays as it is, and a forced delete works', async (file, command, code) => {
  restore();
  const cut = truncate(file);
  expect(await failureOf(command)).toMatchObject({ code });
  expect(readFileSync(home.inCluster('demo', file)).equals(cut)).toBe(true);
  await home.ok('cluster', 'delete', 'demo', '--yes', '--force');
  expect([home.clusterNames(), home.processes()]).toEqual([[], []]);
});

test('a truncated kubeconfig is written again, and truncated runs and logs are passed over', async () => {
  restore();
  const runs = readdirSync(home.inCluster('demo', 'runs')).map((name) => `runs/${name}`);
  for (const file of ['kubeconfig', 'logs/slipway.log', ...runs]) truncate(file);
  await home.ok('cluster', 'start', 'demo');
  await Promise.all([home.ok('history'), home.ok('cluster', 'logs', 'demo')]);

  const kubectl = home.kubectl('demo');
  await kubectl('config', 'set-context', '--current', '--namespace=kube-system');
  await home.ok('cluster', 'start', 'demo');
  expect(await kubectl('get', 'configmaps')).toContain('extension-apiserver-authentication');
  await home.ok('cluster', 'stop', 'demo');
});

test('a state folder from a newer Slipway is refused, and no byte of it changes', async () => {
  restore();
  const files = () =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => home.inCluster('demo', name));
  for (const file of files().filter((name) => name.endsWith('.json')))
    writeFileSync(file, readFileSync(file, 'utf8').replace('"format": 1', '"format": 99'));
  const changes = () => files().map((file) => [file, statSync(file).mtimeMs]);
  const before = changes();
  for (const command of ['start', 'stop', 'resume', 'delete'])
    expect(await failureOf(command)).toMatchObject({ code: 'state-too-new' });
  expect(changes()).toEqual(before);
});
