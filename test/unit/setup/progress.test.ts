import { expect, onTestFinished, test, vi } from 'vitest';
import type { Job } from '../../../electron/engine/components/install/job.ts';
import { withProgress } from '../../../electron/cli/progress.ts';
import { quietJob } from '../components/fixtures.ts';

async function shown(screen: { isTTY?: boolean; columns?: number }, work: (job: Job) => void) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let text = '';
  await withProgress('etcd', quietJob.signal, async (job) => work(job), { ...screen, write: (more) => (text += more) });
  return text;
}

function compile(job: Job) {
  for (let done = 0; done < 250; done++) {
    job.report({ activity: 'compiling', done, total: 250, unit: 'packages' });
    vi.advanceTimersByTime(100);
  }
}

test('a log gets a plain line every ten seconds', async () => {
  expect((await shown({}, compile)).split('\n')).toEqual([
    'etcd: compiling, 0 of 250 packages (0 s)',
    'etcd: compiling, 99 of 250 packages (10 s)',
    'etcd: compiling, 199 of 250 packages (20 s)',
    'etcd: ready (25 s)',
    '',
  ]);
});

test('a terminal gets one line that never wraps', async () => {
  const text = await shown({ isTTY: true, columns: 30 }, compile);
  expect(text.split('\n')).toHaveLength(2);
  expect(Math.max(...text.split('\r\x1b[K').map((line) => line.length))).toBe(29);
});

test('work with nothing to do prints nothing', async () => {
  expect(await shown({}, () => {})).toBe('');
});
