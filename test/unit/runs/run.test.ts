import { expect, test } from 'vitest';
import { pause } from '../../../shared/node/async/wait.ts';
import { Run, type Step } from '../../../electron/engine/runs/run.ts';
import { SlipwayError } from '../../../shared/common/errors.ts';
import type { RunSnapshot } from '../../../shared/common/runs.ts';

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
    Promise.reject(new SlipwayError('broke', 'It broke.', { remedy: 'Mend it.', logTail: ['x'] })),
  );
  const ended = await run.finished;
  expect(ended.failure).toEqual({
    code: 'broke',
    message: 'It broke.',
    remedy: 'Mend it.',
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
    throw new SlipwayError('broke', 'It broke.', { remedy: 'Mend it.' });
  });
  expect((await run.finished).failure?.code).toBe('broke');
});
