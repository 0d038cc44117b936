import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Started } from '../../support/command.ts';
import { TestHome } from '../../support/home.ts';
import { commandLineOf, descendantsOf, isRunning } from '../../support/processes.ts';

const PATIENT = { timeout: 60_000 };

type Moment = (run: Started) => Promise<unknown>;
const step =
  (id: string): Moment =>
  (run) =>
    run.untilStep(id);
const starting =
  (name: string): Moment =>
  (run) =>
    run.until((event) => event.process?.name === name);

const WHILE_CREATING: Record<string, Moment> = {
  'the node boots': starting('node/etcd'),
  'the API server starts': starting('kube-apiserver'),
  'the controllers start': starting('local-provider'),
  'the manifests are submitted': step('manifests'),
  'Cluster API connects': step('control-plane'),
};

async function interrupt(run: Started, signal: 'SIGINT' | 'SIGKILL', moment: Moment) {
  await moment(run);
  const family = descendantsOf(run.pid);
  // kill -9 is aimed at the one process; Ctrl-C goes to its whole group.
  if (signal === 'SIGKILL') run.child.kill(signal);
  const { code, result } = await (signal === 'SIGKILL' ? run.done : run.signal(signal));
  if (signal === 'SIGINT') expect([code, result.error.code]).toEqual([130, 'interrupted']);
  return family;
}

async function expectNothingLeft(home: TestHome, family: number[]) {
  await expect.poll(() => [...family.filter(isRunning).map(commandLineOf), ...home.processes()], PATIENT).toEqual([]);
}

test.each(['SIGINT', 'SIGKILL'] as const)(
  'after %s at each step of create and of delete, resume finishes the job',
  async (signal) => {
    await using home = new TestHome();
    let command = 'create';
    for (const moment of Object.values(WHILE_CREATING)) {
      await expectNothingLeft(home, await interrupt(home.start('cluster', command, 'demo', '--json'), signal, moment));
      expect((await home.ok('cluster', 'list')).clusters).toMatchObject([
        { state: 'interrupted', unfinished: 'create' },
      ]);
      command = 'resume';
    }
    // A kill this late may find the create as good as done, so the list is not asked about it.
    if (signal === 'SIGKILL')
      for (const id of ['nodes', 'finish'])
        await interrupt(home.start('cluster', 'resume', 'demo', '--json'), signal, step(id));
    expect((await home.ok('cluster', 'resume', 'demo')).cluster.state).toBe('running');
    expect(await home.kubectl('demo')('get', 'nodes', '-o', 'name')).toBe('node/demo-node\n');
    expect(home.processes().filter((command) => /cluster-api|local-provider/.test(command))).toEqual([]);
    expect((await home.ok('cluster', 'status', 'demo')).workloads.nodes).toMatchObject([{ ready: true }]);

    await interrupt(home.start('cluster', 'delete', 'demo', '--yes', '--json'), signal, starting('cluster-api'));
    await interrupt(home.start('cluster', 'resume', 'demo', '--json'), signal, step('cluster'));
    expect((await home.ok('cluster', 'list')).clusters).toMatchObject([{ state: 'interrupted', unfinished: 'delete' }]);
    expect((await home.run('cluster', 'start', 'demo', '--json')).result.error.code).toBe('unfinished');
    expect((await home.ok('cluster', 'resume', 'demo')).operation).toBe('delete');
    expect([home.processes(), home.clusterNames()]).toEqual([[], []]);
  },
);

test.each(
  Object.entries({ ...WHILE_CREATING, 'the node comes up': step('nodes'), 'it is handed over': step('finish') }),
)('after kill -9 while %s, delete finishes the job', async (_name, moment) => {
  await using home = new TestHome();
  const family = await interrupt(home.start('cluster', 'create', 'demo', '--json'), 'SIGKILL', moment);
  await home.ok('cluster', 'delete', 'demo', '--yes');
  await expectNothingLeft(home, family);
  expect([readdirSync(join(home.path, 'clusters')), readdirSync(join(home.path, 'locks'))]).toEqual([[], []]);
});

test('a lock keeps a second run off, and a provider that is killed mid-run is replaced', async () => {
  await using home = new TestHome();
  const create = home.start('cluster', 'create', 'demo', '--json');
  await create.until((event) => event.process?.name === 'local-provider' && event.process.pid);
  process.kill(create.pid, 'SIGSTOP');
  const second = await home.run('cluster', 'delete', 'demo', '--yes', '--json');
  expect([second.code, second.result.error.message]).toEqual([
    1,
    expect.stringContaining(`process ${create.pid} is running "create"`),
  ]);
  expect((await home.ok('cluster', 'list')).clusters).toMatchObject([{ state: 'creating', busy: { pid: create.pid } }]);

  process.kill(create.events.findLast((event) => event.process?.name === 'local-provider').process.pid, 'SIGKILL');
  process.kill(create.pid, 'SIGCONT');
  const { result, events } = await create.done;
  expect(result).toMatchObject({ ok: true, cluster: { state: 'running' } });
  expect(events.map((event) => event.process)).toContainEqual(
    expect.objectContaining({ name: 'local-provider', state: 'restarting' }),
  );
});

test('the end of slirp4netns fails a create with its cause, and costs a running cluster only its way out', async () => {
  await using home = new TestHome();
  const uplinkOf = (run: Started) => descendantsOf(run.pid).find((pid) => commandLineOf(pid).includes('slirp4netns'))!;
  const create = home.start('cluster', 'create', 'demo', '--json');
  await starting('node/etcd')(create);
  process.kill(uplinkOf(create), 'SIGKILL');
  expect((await create.done).result.error.message).toContain('slirp4netns has ended');

  const resume = home.start('cluster', 'resume', 'demo', '--json');
  await starting('node/kube-apiserver')(resume);
  const uplink = uplinkOf(resume);
  expect((await resume.done).result.cluster.state).toBe('running');
  process.kill(uplink, 'SIGKILL');
  await expect.poll(async () => (await home.ok('cluster', 'list')).clusters[0].state, PATIENT).toBe('degraded');
  const logs = () => home.kubectl('demo')('logs', '-n', 'kube-system', 'deploy/coredns').catch(String);
  await expect.poll(logs, PATIENT).toContain('CoreDNS');
});

test('a time limit names the step and the wait, and a damaged or newer record is reported, not overwritten', async () => {
  await using home = new TestHome();
  const { code, result } = await home.run('cluster', 'create', 'demo', '--json', '--timeout', '300ms');
  expect([code, result.error]).toMatchObject([
    1,
    { code: 'timeout', step: 'Start Cluster API', message: expect.stringContaining('while waiting for') },
  ]);
  expect((await home.ok('cluster', 'list')).clusters).toMatchObject([
    { state: 'failed', failure: { code: 'timeout' } },
  ]);

  const record = home.inCluster('demo', 'cluster.json');
  for (const [text, expected] of [
    ['{"format": 99}', 'state-too-new'],
    ['{"format": 1, "ans', 'state-damaged'],
  ]) {
    writeFileSync(record, text);
    expect((await home.ok('cluster', 'list')).clusters).toMatchObject([
      { state: 'unreadable', failure: { code: expected } },
    ]);
    expect((await home.run('cluster', 'delete', 'demo', '--yes', '--json')).result.error.code).toBe(expected);
    expect(readFileSync(record, 'utf8')).toBe(text);
  }
  await home.ok('cluster', 'delete', 'demo', '--yes', '--force');
  expect(home.clusterNames()).toEqual([]);
});

describe('a cluster without nodes', () => {
  const home = new TestHome();
  beforeAll(() => home.ok('cluster', 'create', 'demo', '--set', 'workers=0'));
  afterAll(() => home[Symbol.asyncDispose]());

  test('a frozen cluster is not shown as running, nor as available', async () => {
    expect((await home.ok('cluster', 'status', 'demo')).lastRun.tree.summary).toBe('Available');

    const { pid } = JSON.parse(readFileSync(home.inCluster('demo', 'machines/default.demo/process.json'), 'utf8'));
    const family = [pid, ...descendantsOf(pid)];
    for (const one of family) process.kill(one, 'SIGSTOP');
    const [list, status] = await Promise.all([
      home.ok('cluster', 'list'),
      home.ok('cluster', 'status', 'demo', '--timeout', '1s'),
    ]).finally(() => family.forEach((one) => process.kill(one, 'SIGCONT')));
    expect([list.clusters[0].state, status.cluster.state]).toEqual(['degraded', 'degraded']);
    expect(JSON.stringify(status)).not.toMatch(/"healthy"|"summary":"Available"|"state":"ready"|"good":true/);

    await expect
      .poll(async () => (await home.ok('cluster', 'list')).clusters[0].state, { timeout: 30_000 })
      .toBe('running');
  });

  test('a recorded pid that now belongs to a stranger is not signalled, and a cluster whose folder is removed ends', async () => {
    await home.ok('cluster', 'stop', 'demo');
    const stranger = home.spawn(['sleep', '600']);
    writeFileSync(
      home.inCluster('demo', 'machines/default.demo/process.json'),
      JSON.stringify({ format: 1, pid: stranger.pid, started: 'earlier' }),
    );
    expect((await home.ok('cluster', 'list')).clusters[0].state).toBe('stopped');
    await home.ok('cluster', 'start', 'demo');
    expect(isRunning(stranger.pid)).toBe(true);

    rmSync(home.inCluster('demo'), { recursive: true, maxRetries: 5 });
    await expectNothingLeft(home, []);
  });
});
