import { expect, test, vi } from 'vitest';
import { unlessAborted } from '../../../shared/node/async/wait.ts';
import { Run, type Step } from '../../../electron/engine/runs/run.ts';
import { formsOf } from '../../support/clouds/canary.ts';

function begin(steps: Step[], written: unknown[] = []) {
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
  const run = begin([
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
  const run = begin([{ id: 'leak', title: 'Leak', run: leak }], written);
  run.subscribe((_snapshot, event) => written.push(event));
  expect((await run.finished).processes).toMatchObject([{ state: 'failed', detail: 'my password is ***!' }]);
  expect(JSON.stringify(written)).not.toContain('fail!');
});

test.for(['', 'a', 'ab'])('the tests’ canary is found in base64 after %j', (before) => {
  const encoded = Buffer.from(`${before}it's: #1 a$b, and more`).toString('base64');
  expect(formsOf("it's: #1 a$b").some((form) => encoded.includes(form))).toBe(true);
});
