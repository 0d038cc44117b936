import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  COMPONENT_NAMES,
  componentFile,
  componentFolder,
  inspectComponent,
} from '../../../electron/engine/components/index.ts';
import { CHECKOUT } from '../../../scripts/bootstrap/checkout.js';
import { isRunning } from '../../support/processes.ts';
import {
  kubernetesRelease,
  shadowProgram,
  temporaryFolder,
  useEmptyCache,
  useMirror,
} from '../../unit/components/fixtures.ts';

const PATIENTLY = { timeout: 60_000 };

/** A cache that lacks only Kubernetes, and a loopback server that has it. */
async function cacheWithoutKubernetes() {
  const others = COMPONENT_NAMES.filter((name) => name !== 'kubernetes').map((name) => ({
    name,
    real: componentFolder(name),
  }));
  const cache = useEmptyCache();
  mkdirSync(dirname(componentFolder('kubernetes')), { recursive: true });
  for (const { name, real } of others) symlinkSync(real, componentFolder(name));
  return { staged: () => readdirSync(join(cache, 'staging')), mirror: await useMirror(kubernetesRelease()) };
}

function start(entry: string, args = ['setup', '--no-window'], env = process.env) {
  const child = spawn(process.execPath, [join(CHECKOUT, 'scripts', entry), ...args], { env });
  const run = { child, output: '', exited: new Promise((resolve) => child.on('close', resolve)) };
  child.stderr.on('data', (chunk) => (run.output += chunk));
  onTestFinished(() => void child.kill());
  return run;
}

/** Starts a set-up and waits until it is stuck in a builder that has a child of its own. */
async function startStuckSetUp(entry: string) {
  const pidFile = join(temporaryFolder(), 'pids');
  shadowProgram('micromamba', `sleep 600 & echo $$ $! >${pidFile}.new; mv ${pidFile}.new ${pidFile}; wait`);
  const setUp = start(entry);
  await expect.poll(() => existsSync(pidFile), PATIENTLY).toBe(true);
  shadowProgram('micromamba', 'exit 1');
  const builders = readFileSync(pidFile, 'utf8').split(' ').map(Number);
  expect(builders.filter(isRunning)).toHaveLength(2);
  return { setUp, builders };
}

const kubernetesState = async () => (await inspectComponent('kubernetes')).state;

test('set-up says what it will cost, installs what is missing, and repairs what is damaged', async () => {
  await cacheWithoutKubernetes();
  const first = start('run.js');
  expect(await first.exited).toBe(0);
  expect(first.output).toMatch(/Installing kubernetes\.\n +Time: about \d+ min.*\n +Disk: \d+ MB/);

  appendFileSync(await componentFile('kubernetes', 'bin/kubectl'), 'damage');
  const second = start('run.js');
  expect(await second.exited).toBe(0);
  expect(second.output).toContain('kubernetes (damaged)');
  expect(await kubernetesState()).toBe('ready');
});

test('an interrupt exits 130 and leaves no builder and no files', async () => {
  const { staged } = await cacheWithoutKubernetes();
  const { setUp, builders } = await startStuckSetUp('run.js');
  setUp.child.kill('SIGINT');
  expect(await setUp.exited).toBe(130);
  expect(setUp.output).toContain('Set-up was interrupted.');
  await expect.poll(() => builders.filter(isRunning), PATIENTLY).toEqual([]);
  expect(staged()).toEqual([]);
  expect(await kubernetesState()).toBe('missing');
});

test('kill -9 leaves no builder and nothing that looks complete, and a waiting set-up takes over', async () => {
  const { staged } = await cacheWithoutKubernetes();
  const { setUp, builders } = await startStuckSetUp('main.ts');
  const waiting = start('run.js');
  await expect.poll(() => waiting.output, PATIENTLY).toContain('waiting for another set-up');
  expect(await kubernetesState()).toBe('missing');

  setUp.child.kill('SIGKILL');
  await expect.poll(() => builders.filter(isRunning), PATIENTLY).toEqual([]);
  expect(await waiting.exited).toBe(0);
  expect(await kubernetesState()).toBe('ready');

  expect(await start('run.js').exited).toBe(0);
  expect(staged()).toEqual([]);
});

test('three set-ups at once install a component once', async () => {
  const { mirror, staged } = await cacheWithoutKubernetes();
  const gate = Promise.withResolvers<void>();
  mirror.held = gate.promise;
  const setUps = [start('run.js'), start('run.js'), start('run.js')];
  await expect
    .poll(() => setUps.filter(({ output }) => output.includes('waiting for another')).length, PATIENTLY)
    .toBe(2);
  gate.resolve();

  expect(await Promise.all(setUps.map(({ exited }) => exited))).toEqual([0, 0, 0]);
  expect(mirror.requests.toSorted()).toEqual(Object.keys(mirror.files).toSorted());
  expect(staged()).toEqual([]);
});

test('npm start without a display says so before doing any work', async () => {
  const run = start('run.js', ['start'], { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '' });
  expect(await run.exited).toBe(1);
  expect(run.output).toMatch(/no display[^]*scripts\/slipway cluster create/);
});
