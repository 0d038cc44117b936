import { expect, test } from 'vitest';
import { Outbox } from '../../../electron/app/outbox.ts';
import { joinBatches, MAX_LINE_LENGTH, MAX_LOG_LINES, toBatch, type LogBatch } from '../../../shared/log-batch.ts';

const line = (text: string) => ({ time: 0, source: 'etcd', level: 'info' as const, text });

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

test('a stalled page gets the newest lines, bounded, and is told of the gap', () => {
  const sent: LogBatch[] = [];
  const outbox = new Outbox<LogBatch>((batch) => sent.push(batch), joinBatches);
  for (let batch = 0; batch < 100; batch++) outbox.push(toBatch(Array.from({ length: 1000 }, () => line(`${batch}`))));
  outbox.acknowledge();
  expect(sent.map(({ lines, truncated }) => [lines.length, truncated])).toEqual([
    [1000, false],
    [MAX_LOG_LINES, true],
  ]);
  expect(sent[1]?.lines.at(-1)?.text).toBe('99');
});

test('a very long line is clipped and says so', () => {
  const [clipped] = toBatch([line('x'.repeat(1_000_000))]).lines;
  expect(clipped?.text.length).toBeLessThan(MAX_LINE_LENGTH + 100);
  expect(clipped?.text).toContain('save the log');
});
