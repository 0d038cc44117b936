import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compose, type Part } from '../../../electron/engine/runs/compose.ts';
import { busy, startRun, type Work } from '../../../electron/engine/runs/plan.ts';
import type { Step } from '../../../electron/engine/runs/run.ts';
import { pause } from '../../../shared/node/async/wait.ts';
import { Lock } from '../../../shared/node/storage/lock.ts';
import { TestHome } from '../../support/home.ts';

function workbench(home: TestHome) {
  const order: string[] = [];
  const lock = (name: string) => new Lock(join(home.path, 'locks'), name);
  const work = (name: string, locks: string[], run: Step['run'] = async () => {}, more: Partial<Work> = {}): Work => ({
    steps: [{ id: 'do', title: 'Do it', run: (context) => (order.push(`run ${name}`), run(context)) }],
    locks: locks.map((id) => ({ id, acquire: () => lock(id).acquire('test', (claim) => busy(id, claim)) })),
    timeoutMs: 60_000,
    prepare: async () => void order.push(`prepare ${name}`),
    cleanUp: async () => void order.push(`clean ${name}`),
    ...more,
  });
  const files = { runs: join(home.path, 'runs'), log: join(home.path, 'log') };
  const start = (parts: Part[]) => startRun({ operation: 'create', subject: 'demo', files, ...compose(parts) });
  return { order, lock, work, start };
}

test('plans nest as one run, and a later one is planned once the earlier has run and let go of its resources', async () => {
  await using home = new TestHome();
  const { order, lock, work, start } = workbench(home);
  let watching: AbortSignal;
  const first = work('first', ['a'], async ({ signal, resources, setResult }) => {
    watching = signal;
    resources.defer(() => void order.push('release first'));
    setResult({ made: 1 });
  });
  const report: Step['run'] = async ({ note, setResult }) => {
    note('The password is hunter2.');
    setResult({ isWatching: !watching.aborted, isLocked: Boolean(await lock('b').holder()) });
  };
  const later = async (held) => {
    order.push(`plan later, holding a: ${held.has('a')}`);
    return work('later', ['a', 'b'], report, { redact: (text) => text.replace('hunter2', '***') });
  };
  const run = await start([
    ['first', first],
    ['inner', compose([['later', later]])],
    ['last', work('last', ['a'])],
  ]);

  const { status, steps, notes, result } = await run.finished;
  expect(status).toBe('succeeded');
  expect(steps.map(({ id }) => id)).toEqual(['first/do', 'inner/later/plan', 'inner/later/do', 'last/do']);
  expect(notes).toEqual(['inner: later: The password is ***.']);
  expect(result).toEqual({ first: { made: 1 }, inner: { later: { isWatching: false, isLocked: true } } });
  expect(order).toEqual([
    ...['prepare first', 'prepare last', 'run first', 'release first'],
    ...['plan later, holding a: true', 'prepare later', 'run later', 'run last'],
    ...['clean last', 'clean later', 'clean first'],
  ]);
  expect([await lock('a').holder(), await lock('b').holder()]).toEqual([undefined, undefined]);
});

test('one busy lock refuses the whole run before any part has changed anything', async () => {
  await using home = new TestHome();
  const { order, lock, work, start } = workbench(home);
  await using _held = await lock('b').acquire('other', () => new Error());
  const parts: Part[] = ['a', 'b'].map((name) => [name, work(name, [name])]);
  await expect(start(parts)).rejects.toMatchObject({ code: 'busy' });
  expect([order, await lock('a').holder()]).toEqual([['clean b', 'clean a'], undefined]);
});

test('a later part adds its time to the limit, and no part is planned after one that fails', async () => {
  await using home = new TestHome();
  const { order, work, start } = workbench(home);
  const run = await start([
    ['slow', async () => work('slow', [], ({ signal }) => pause(60_000, signal), { timeoutMs: 20 })],
    ['never', async () => (order.push('plan never'), work('never', []))],
  ]);
  const { failure } = await run.finished;
  expect(failure).toMatchObject({ code: 'timeout', step: 'slow: Do it', message: expect.stringContaining('0.02s') });
  expect(order).toEqual(['prepare slow', 'run slow', 'clean slow']);
});
