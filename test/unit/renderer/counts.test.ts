import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planCount } from '../../../renderer/operations/plan-count.ts';
import { readCount, WORKERS } from '../../../shared/common/counts.ts';

test.each(['', ' ', '1.5', '3.', '1e3', '-1', '-0', '+3', '0x2', '1,000', '1 2', '٣', '5001', '9'.repeat(400)])(
  '%j is no count of workers',
  (text) => expect(readCount(text, WORKERS)).toBeUndefined(),
);

test('a count is the number that its digits spell, or nothing', async () => {
  expect([' 3', '3 ', '03', '010', '0', '5000'].map((text) => readCount(text, WORKERS))).toEqual([
    3, 3, 3, 10, 0, 5000,
  ]);
  const typed = fc.stringMatching(/^[\d .,ex+-]{0,6}$/);
  const isFaithful = (text: string) => {
    const count = readCount(text, WORKERS);
    return count === undefined || String(count) === text.trim().replace(/^0+(?=\d)/, '');
  };
  await fc.assert(fc.property(typed, isFaithful), { seed: 1, numRuns: 2000 });
});

test('a scale sends only a count that was typed and changes something', () => {
  const wanted = (typed: string | undefined, isSure: boolean) => planCount(typed, WORKERS, { count: 2, isSure }).wanted;
  expect([undefined, '', '2', '0', '3'].map((typed) => wanted(typed, true))).toEqual([
    undefined,
    undefined,
    undefined,
    0,
    3,
  ]);
  // After an unfinished scale, typing the old number is how to go back to it.
  expect([undefined, '', '2'].map((typed) => wanted(typed, false))).toEqual([undefined, undefined, 2]);
});
