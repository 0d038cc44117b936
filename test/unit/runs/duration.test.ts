import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDuration, parseDuration } from '../../../shared/common/duration.ts';

test.each([
  ['90', 90_000],
  ['250ms', 250],
  ['1.5m', 90_000],
  ['1h30m', 5_400_000],
])('%s is %d ms', (text, ms) => expect(parseDuration(text)).toBe(ms));

test.each(['', '0', '-1s', 's', '5 m', '1d', '1m30', '9999h'])('"%s" is no duration', (text) =>
  expect(parseDuration(text)).toBeUndefined(),
);

test('a printed duration reads back', async () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 2_000_000_000 }),
    (ms) => parseDuration(formatDuration(ms)) === ms,
  );
  await fc.assert(property, { seed: 3 });
});
