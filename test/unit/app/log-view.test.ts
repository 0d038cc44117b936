import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Block } from '../../../electron/main/log-view/block.ts';
import { HeldLines } from '../../../electron/main/log-view/held-lines.ts';
import { LogView, MAX_LINE_LENGTH } from '../../../electron/main/log-view/log-view.ts';
import { FIRST_POSITION, type LogPage, PAGE_ROWS } from '../../../shared/common/log-page.ts';
import { LOG_LEVELS, type LogLine, logMatcher } from '../../../shared/common/logs.ts';

const line = (time: number, text = `line ${time}`): LogLine => ({ time, source: 'etcd', level: 'info', text });
const lines = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => line(from + index));

function open(held?: HeldLines) {
  let deliver: (page: LogPage) => void;
  const view = new LogView((page) => deliver(page), held);
  const after = (act: () => void) => new Promise<LogPage>((resolve) => ((deliver = resolve), act()));
  return {
    view,
    add: (added: LogLine[], byTime = false) => after(() => view.add(added, byTime)),
    show: (from?: number, text = '', isFollowing = false) =>
      after(() => view.show({ filter: { ...FIRST_POSITION.filter, text }, isFollowing, from })),
  };
}

test('packed lines come back as they were, and a search finds what the matcher does', async () => {
  const text = (maxLength: number) => fc.string({ unit: fc.constantFrom(...Array.from('aAb.\\[\néÉİß😀')), maxLength });
  const [source, level] = [fc.constantFrom('etcd', 'web/0', ''), fc.constantFrom(...LOG_LEVELS)];
  const some = fc.array(fc.record({ time: fc.nat(), source, level, text: text(8) }), { minLength: 1 });
  const filters = fc.record({ sources: fc.array(source, { maxLength: 2 }), level, text: text(2) });
  await fc.assert(
    fc.property(some, filters, (given, filter) => {
      const [block] = Block.pack(given);
      expect(block.unpack()).toEqual(given);
      expect([...block.search(filter)].map((index) => given[index])).toEqual(given.filter(logMatcher(filter)));
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test('a filter is plain text, in any case', () => {
  expect(logMatcher({ text: 'A.[É' })(line(0, 'xa.[éx'))).toBe(true);
  expect(logMatcher({ text: 'a.c' })(line(0, 'abc'))).toBe(false);
});

test('the page gets only the rows that it asks for, from anywhere in the log', async () => {
  const { add, show } = open();
  await add(lines(0, 3000));
  expect(await add(lines(3000, 5000))).toMatchObject({ first: 0, end: 5000, lines: lines(5000 - PAGE_ROWS, 5000) });
  expect(await show(1000)).toMatchObject({ from: 1000, lines: lines(1000, 1000 + PAGE_ROWS) });
  expect(await show(-80)).toMatchObject({ from: 0, lines: lines(0, PAGE_ROWS) });
  expect(await show(1000, 'LINE 499')).toMatchObject({ end: 11, lines: [line(499), ...lines(4990, 5000)] });
});

test('with Follow off the rows hold still, even as the oldest go, and catch up afterwards', async () => {
  const { view, add, show } = open(new HeldLines({ lines: 4000, characters: Infinity }));
  expect((await add(lines(0, 4000))).truncated).toBe(false);
  await show(3000);
  const held = await add(lines(4000, 6500));
  expect(held).toMatchObject({ first: 2048, end: 4000, missed: 2500, lines: lines(3000, 3000 + PAGE_ROWS) });
  expect(held.truncated).toBe(true);
  expect(view.newestRows(2)).toEqual(lines(3998, 4000));
  expect(await show(undefined, '', true)).toMatchObject({ end: 6500, missed: 0 });
  expect([...view.lines()]).toEqual(lines(2048, 6500));
});

test("a pod's backlog takes its place among the lines already held", async () => {
  const { view, add } = open();
  const all = lines(0, 6000);
  for (const rest of [0, 1])
    await add(
      all.filter(({ time }) => Number(time > 2500 && time % 2 === 1) === rest),
      true,
    );
  expect([...view.lines()]).toEqual(all);
});

test('very long lines are clipped on the page, saved whole, and bounded by their size', async () => {
  const { view, add } = open(new HeldLines({ lines: Infinity, characters: 2_000_000 }));
  const long = [1, 2, 3].map((time) => line(time, 'x'.repeat(1_000_000)));
  const [clipped] = (await add(long)).lines;
  expect(clipped.text.length).toBeLessThan(MAX_LINE_LENGTH + 100);
  expect(clipped.text).toContain('save the log');
  expect([...view.lines()]).toEqual(long.slice(1));
});
