import { expect, test } from 'vitest';
import { Outbox } from '../../../electron/main/outbox.ts';

test('a slow page gets only the latest snapshot', () => {
  const sent: number[] = [];
  const outbox = new Outbox<number>((value) => sent.push(value));
  for (const value of [1, 2, 3]) outbox.push(value);
  expect(sent).toEqual([1]);
  outbox.acknowledge();
  outbox.acknowledge();
  expect(sent).toEqual([1, 3]);
  outbox.push(4);
  expect(sent).toEqual([1, 3, 4]);
});
