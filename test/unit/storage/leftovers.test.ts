import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { ClusterStore, cleanUpKilledRuns } from '../../../electron/engine/clusters/store.ts';
import { TargetKube } from '../../../electron/engine/clusters/target.ts';
import { modelFiles, modelPlan } from '../../../electron/engine/models/model-run.ts';
import { startRun } from '../../../electron/engine/runs/plan.ts';
import { identityText, ownIdentity } from '../../../shared/node/process/identity.ts';
import { forgetOldRuns } from '../../../electron/engine/runs/run-store.ts';
import { makeScratch } from '../../../shared/node/storage/scratch.ts';
import { TestHome } from '../../support/home.ts';

const DEAD = identityText({ pid: process.pid, started: 'long ago' });
afterEach(() => vi.unstubAllEnvs());

test('a scratch folder outlasts its process only until the next is made', async () => {
  await using home = new TestHome();
  const parent = home.file('');
  for (const name of [`ours-${DEAD}.abcdef`, `theirs-${DEAD}.abcdef`]) mkdirSync(join(parent, name));
  const live = [await makeScratch(parent, 'ours-'), await makeScratch(parent, 'ours-')].map((path) => basename(path));
  expect(readdirSync(parent).toSorted()).toEqual([...live.toSorted(), `theirs-${DEAD}.abcdef`]);
});

test('a half-made cluster folder and a dead claim are removed, but not those of a run at work', async () => {
  await using home = new TestHome();
  vi.stubEnv('SLIPWAY_HOME', home.path);
  await using _held = await new ClusterStore('busy').lock.acquire('create', () => new Error('taken'));
  for (const name of ['.busy', '.killed']) mkdirSync(home.inCluster(name), { recursive: true });
  writeFileSync(join(home.path, 'locks', `killed@delete@${DEAD}@0`), '');
  await cleanUpKilledRuns();
  expect(readdirSync(join(home.path, 'clusters'))).toEqual(['.busy']);
  expect(readdirSync(join(home.path, 'locks'))).toEqual([expect.stringMatching(/^busy@create@/)]);
});

test('the temporary files of any killed system are removed, but not its data, nor those of a run at work', async () => {
  await using home = new TestHome();
  vi.stubEnv('SLIPWAY_HOME', home.path);
  await using _held = await new ClusterStore('busy').lock.acquire('reconcile', () => new Error('taken'));
  for (const name of ['busy', 'killed'])
    for (const part of ['etcd', 'tmp/aws']) mkdirSync(home.inCluster(name, `system/${part}`), { recursive: true });
  await cleanUpKilledRuns();
  expect(readdirSync(home.inCluster('killed', 'system'))).toEqual(['etcd']);
  expect(readdirSync(home.inCluster('busy', 'system'))).toEqual(['etcd', 'tmp']);
});

test('a half-written run is removed, unless its process is still at it', async () => {
  await using home = new TestHome();
  const run = { format: 1, id: 'a', cluster: 'web', operation: 'deploy', status: 'running', startedAt: 0 };
  home.file('a.json', JSON.stringify({ ...run, steps: [], processes: [], notes: [], owner: await ownIdentity() }));
  for (const name of ['a.json.123', 'b.json.456']) home.file(name, '{');
  await forgetOldRuns(home.file(''));
  expect(readdirSync(home.file(''))).toEqual(['a.json', 'a.json.123']);
});

test('the runs and logs of models that have long been unused are forgotten', async () => {
  await using home = new TestHome();
  vi.stubEnv('SLIPWAY_HOME', home.path);
  const server = 'https://127.0.0.1:1';
  const runs = Array.from({ length: 52 }, (_, age) => modelFiles(server, `m${age}`).runs);
  runs.forEach((folder, age) => {
    mkdirSync(folder, { recursive: true });
    utimesSync(folder, 0, 1000 - age);
  });
  const kube = new TargetKube({ server, requestOptions: async () => ({}) });
  const reached = { target: { cluster: 'demo' }, name: 'm0', server, kube };
  const run = await startRun(modelPlan(reached, 'deploy', { steps: [] }, {}));
  await run.finished;
  expect(runs.filter((folder) => !existsSync(folder))).toEqual(runs.slice(50));
});
