import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_SCROLL, offsetAfterScroll, scrollTopFor } from '../../../renderer/logs/scroll-scale.ts';

const SCREEN = 600;
const RANGE = 20_000_000;

test('a drag of the thumb reaches every offset, at any length', async () => {
  await fc.assert(
    fc.property(fc.nat(RANGE), fc.nat(RANGE), (one, other) => {
      const [offset, range] = [Math.min(one, other), Math.max(one, other)];
      const scrollTop = scrollTopFor(offset, range);
      expect(scrollTop).toBeLessThanOrEqual(MAX_SCROLL);
      expect(offsetAfterScroll({ offset: 0, scrollTop: -10_000 }, scrollTop, range, SCREEN)).toBeCloseTo(offset);
    }),
    { seed: 7 },
  );
});

test('the wheel moves by its own pixels, and arrives at both ends', () => {
  const turn = (offset: number, by: number) => {
    const scrollTop = scrollTopFor(offset, RANGE);
    return offsetAfterScroll({ offset, scrollTop }, scrollTop + by, RANGE, SCREEN);
  };
  expect([turn(RANGE / 2, 100), turn(100, -100), turn(RANGE - 100, 100)]).toEqual([RANGE / 2 + 100, 0, RANGE]);
});
