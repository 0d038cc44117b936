import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { subordinateRanges } from '../../../electron/engine/platforms/local/host/id-maps.ts';

test.each([
  ['ann:100000:65536\n', [[1, 100_000, 65_535]]],
  ['# mine\r\nbob:1:99999\r\n1000:200000:70000\r\n', [[1, 200_000, 65_535]]],
  [
    'ann:100000:1000\nann:100000:1000\nann:300000:65536',
    [
      [1, 100_000, 1000],
      [1001, 300_000, 64_535],
    ],
  ],
  ['ann:100000:1000\n', []],
  ['anna:100000:65536\nann:x:65536\n', []],
])('%j', (text, ranges) => expect(subordinateRanges(text, ['ann', '1000'])).toEqual(ranges));

test('the ranges cover every id of a node once, or there are none', async () => {
  const row = fc
    .tuple(fc.constantFrom('ann', 'bob', ''), fc.nat(400_000), fc.nat(80_000))
    .map((fields) => fields.join(':'));
  const property = fc.property(fc.array(fc.oneof(row, fc.string())), (rows) => {
    const ranges = subordinateRanges(rows.join('\n'), ['ann']);
    const next = ranges.reduce((expected, [inside, , count]) => (inside === expected ? inside + count : Number.NaN), 1);
    const outside = ranges.toSorted((a, b) => a[1] - b[1]);
    expect(next).toBe(ranges.length > 0 ? 65_536 : 1);
    expect(
      outside.every(([, start], index) => index === 0 || start >= outside[index - 1][1] + outside[index - 1][2]),
    ).toBe(true);
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});
