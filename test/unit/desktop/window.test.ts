import { expect, test } from 'vitest';
import { newlyEnded, progressOf } from '../../../electron/main/run-progress.ts';
import { fitToScreens } from '../../../electron/main/window-state.ts';

const LAPTOP = { x: 0, y: 30, width: 1366, height: 738 };
const MONITOR = { x: -2560, y: 0, width: 2560, height: 1440 };

test('a window comes back where it was, or onto a screen that is still there', () => {
  const bounds = { x: -2000, y: 100, width: 1600, height: 1000 };
  expect(fitToScreens(bounds, [LAPTOP, MONITOR])).toEqual(bounds);
  expect(fitToScreens(bounds, [LAPTOP])).toEqual(LAPTOP);
  expect(fitToScreens({ x: 9000, y: -50, width: 1, height: 1 }, [LAPTOP, MONITOR])).toEqual({
    x: 486,
    y: 30,
    width: 880,
    height: 600,
  });
});

const run = (id: string, status: string, rest: object = {}): any => ({ id, status, startedAt: 0, steps: [], ...rest });
const steps = (...statuses: string[]) => ({ steps: statuses.map((status) => ({ status })) });

test('progress covers the runs that are heading for an end', () => {
  const over = [run('a', 'failed', steps('failed')), run('b', 'running', { operation: 'reconcile', ...steps('done') })];
  expect(progressOf(over)).toBeUndefined();
  const going = [run('c', 'running', steps('done', 'running', 'pending')), run('d', 'cancelling', steps('pending'))];
  expect(progressOf([...over, ...going])).toBe(1.5 / 4);
});

test('only a long run that was not cancelled is news, and only once', () => {
  const long = { endedAt: 60_000 };
  const after = [
    run('a', 'succeeded', long),
    run('b', 'failed', long),
    run('c', 'cancelled', long),
    run('d', 'succeeded', { endedAt: 900 }),
  ];
  const before = after.map(({ id }) => run(id, 'running'));
  expect(newlyEnded(before, after).map(({ id }) => id)).toEqual(['a', 'b']);
  expect(newlyEnded(after, after)).toEqual([]);
});
