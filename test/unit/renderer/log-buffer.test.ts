import { expect, test } from 'vitest';
import { append, changeFilter, EMPTY_BUFFER, follow, shownLines } from '../../../renderer/logs/log-buffer.ts';
import { MAX_LOG_LINES, toBatch } from '../../../shared/log-batch.ts';
import type { LogLine } from '../../../shared/logs.ts';

const batch = (count: number, line: Partial<LogLine> = {}) =>
  toBatch(Array.from({ length: count }, () => ({ time: 0, source: 'etcd', level: 'info', text: 'noise', ...line })));
const texts = (buffer) => shownLines(buffer).lines.map(({ text }) => text);

test('it keeps the newest lines and says that older ones went', () => {
  const full = append(EMPTY_BUFFER, batch(MAX_LOG_LINES));
  expect(shownLines(full).truncated).toBe(false);
  const over = append(full, batch(1, { text: 'newest' }));
  expect(texts(over)).toHaveLength(MAX_LOG_LINES);
  expect(texts(over).at(-1)).toBe('newest');
  expect(shownLines(over).truncated).toBe(true);
});

test('a flood of other lines does not push a match out of view', () => {
  const watching = append(changeFilter(EMPTY_BUFFER, { level: 'error' }), batch(1, { level: 'error', text: 'rare' }));
  expect(texts(append(watching, batch(MAX_LOG_LINES)))).toEqual(['rare']);
});

test('with Follow off the lines hold still, can be filtered, and catch up afterwards', () => {
  const before = append(append(EMPTY_BUFFER, batch(1, { text: 'one' })), batch(1, { text: 'two' }));
  const held = append(follow(before, false), batch(MAX_LOG_LINES));
  expect(texts(held)).toEqual(['one', 'two']);
  expect(held.held?.missed).toBe(MAX_LOG_LINES);
  expect(texts(changeFilter(held, { text: 'TWO' }))).toEqual(['two']);
  expect(texts(follow(held, true))).toHaveLength(MAX_LOG_LINES);
});

test('the list of sources changes identity only for a new source', () => {
  const first = append(EMPTY_BUFFER, batch(1));
  expect(append(first, batch(1)).sources).toBe(first.sources);
  expect(append(first, batch(1, { source: 'cluster-api' })).sources).toEqual(['cluster-api', 'etcd']);
});
