import { expect, test, vi } from 'vitest';
import { pause, unlessAborted } from '../../../shared/node/async/wait.ts';
import { Run, type Step } from '../../../electron/engine/runs/run.ts';
import { SlipwayError } from '../../../shared/common/errors.ts';
import type { RunSnapshot } from '../../../shared/common/runs.ts';
import { formsOf } from '../../support/clouds/canary.ts';

function begin(second: Step['run'], timeoutMs = 60_000) {
  const order: string[] = [];
  const saved: RunSnapshot[] = [];
  const run = new Run({
    cluster: 'demo',
    operation: 'create',
    timeoutMs,
    steps: [
      { id: 'one', title: 'One', run: async ({ resources }) => resources.defer(() => void order.push('cleaned up')) },
      { id: 'two', title: 'Two', run: second },
      { id: 'three', title: 'Three', run: async () => void order.push('three') },
    ],
    log: () => {},
    save: async (snapshot) => void saved.push(snapshot),
    release: async () => void order.push(`released after ${saved.at(-1)?.status}`),
  });
  return { run, order };
}

const statuses = ({ steps }: RunSnapshot) => steps.map(({ status }) => status);

test('a run cleans up, saves its outcome and only then lets go', async () => {
  const { run, order } = begin(async () => {});
  expect(statuses(await run.finished)).toEqual(['done', 'done', 'done']);
  expect(order).toEqual(['three', 'cleaned up', 'released after succeeded']);
});

test('a failure names its step, cause, remedy and last lines', async () => {
  const { run, order } = begin(() =>
    Promise.reject(new SlipwayError('broke', 'It broke.', { remedy: 'Fix it.', logTail: ['x'] })),
  );
  const ended = await run.finished;
  expect(ended.failure).toEqual({
    code: 'broke',
    message: 'It broke.',
    remedy: 'Fix it.',
    logTail: ['x'],
    step: 'Two',
  });
  expect(statuses(ended)).toEqual(['done', 'failed', 'pending']);
  expect(order).toEqual(['cleaned up', 'released after failed']);
});

test('cancelling ends the wait and the run', async () => {
  const { run, order } = begin(({ signal }) => pause(60_000, signal));
  run.subscribe((_snapshot, event) => event?.type === 'step' && event.step.id === 'two' && run.cancel());
  expect(statuses(await run.finished)).toEqual(['done', 'cancelled', 'pending']);
  expect(order).toEqual(['cleaned up', 'released after cancelled']);
});

test('the time limit says what was being waited for', async () => {
  const { run } = begin(({ signal, waitingFor }) => {
    waitingFor('the tide');
    return pause(60_000, signal);
  }, 100);
  expect((await run.finished).failure).toMatchObject({
    code: 'timeout',
    message: 'Gave up after 0.1s while waiting for the tide.',
  });
});

test('a clean-up that also fails does not hide the cause', async () => {
  const { run } = begin(async () => {
    await using _held = { [Symbol.asyncDispose]: () => Promise.reject(new Error('The folder is not empty.')) };
    throw new SlipwayError('broke', 'It broke.', { remedy: 'Fix it.' });
  });
  expect((await run.finished).failure?.code).toBe('broke');
});

function beginRedacted(steps: Step[], written: unknown[] = []) {
  const redact = (text: string) => text.replaceAll('fail', '***');
  const keep = async (what: unknown) => void written.push(what);
  const plan = { cluster: 'demo', operation: 'create', timeoutMs: 1000, redact, steps } as const;
  return new Run({ ...plan, log: (line) => void keep(line), save: keep, release: async () => {} });
}

test('an untimed step does not use up the limit, and a time-out names the provider’s trouble', async () => {
  vi.useFakeTimers();
  using _clock = { [Symbol.dispose]: () => void vi.useRealTimers() };
  const stuck: Step['run'] = ({ showTrouble, signal }) => {
    showTrouble({ source: 'AWSCluster/demo', message: 'No quota', remedy: 'Ask for more.' });
    return unlessAborted(new Promise(() => {}), signal);
  };
  const run = beginRedacted([
    { id: 'build', title: 'Build', untimed: true, run: () => new Promise((resolve) => setTimeout(resolve, 5000)) },
    { id: 'wait', title: 'Wait', run: stuck },
  ]);
  await vi.advanceTimersByTimeAsync(5900);
  expect(run.snapshot.status).toBe('running');
  await vi.advanceTimersByTimeAsync(200);
  expect((await run.finished).failure).toMatchObject({
    step: 'Wait',
    message: expect.stringContaining('No quota'),
    remedy: 'Ask for more.',
  });
});

test('a secret is taken out of all free text, and out of no state that it happens to spell', async () => {
  const written: unknown[] = [];
  const text = 'my password is fail!';
  const leak: Step['run'] = async ({ log, note, waitingFor, showTree, showTrouble, health }) => {
    log({ time: 0, source: 'aws', level: 'info', text });
    note(text);
    waitingFor(text);
    showTrouble({ source: 'aws', message: text, remedy: text });
    health({ name: 'aws', state: 'failed', restarts: 0, detail: text });
    const conditions = [{ type: 'Ready', status: 'False' as const, good: false, reason: '', message: text }];
    showTree({
      kind: 'Cluster',
      name: 'demo',
      role: 'Cluster',
      state: 'waiting',
      summary: text,
      conditions,
      children: [],
    });
    throw new Error(text);
  };
  const run = beginRedacted([{ id: 'leak', title: 'Leak', run: leak }], written);
  run.subscribe((_snapshot, event) => written.push(event));
  expect((await run.finished).processes).toMatchObject([{ state: 'failed', detail: 'my password is ***!' }]);
  expect(JSON.stringify(written)).not.toContain('fail!');
});

test.for(['', 'a', 'ab'])('the tests’ canary is found in base64 after %j', (before) => {
  const encoded = Buffer.from(`${before}it's: #1 a$b, and more`).toString('base64');
  expect(formsOf("it's: #1 a$b").some((form) => encoded.includes(form))).toBe(true);
});
