import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { parsePairs } from '../../../electron/cli/grammar/pairs.ts';
import { Output } from '../../../electron/cli/output.ts';
import { describeCheck } from '../../../electron/cli/terminal/checks.ts';
import { facts, table } from '../../../electron/cli/terminal/table.ts';
import { SlipwayError } from '../../../shared/common/errors.ts';

const WITH_ESCAPES = 'a\x1b]0;title\x07\x1b[2Jb\rc';

function writtenBy(act: (output: Output) => void) {
  let written = '';
  vi.stubEnv('FORCE_COLOR', '0');
  for (const stream of [process.stdout, process.stderr])
    vi.spyOn(stream, 'write').mockImplementation((text) => Boolean((written += String(text))));
  act(new Output(false));
  return written;
}

afterEach(() => void vi.restoreAllMocks());

test.each<[string, (output: Output) => void]>([
  ['a result', (output) => output.succeed({}, WITH_ESCAPES)],
  ['styled progress', (output) => output.progress(['dim', WITH_ESCAPES])],
  [
    'a check',
    (output) => output.print(...describeCheck({ id: 'a', title: 'A', status: 'warn', detail: WITH_ESCAPES })),
  ],
  ['a failure', (output) => output.fail(new SlipwayError('a', 'No.', { remedy: '', logTail: [WITH_ESCAPES] }))],
])("a server's words in %s cannot drive the terminal", (_name, act) => {
  expect(writtenBy(act)).toContain('ab\uFFFDc');
});

test('a document goes into a pipe as it is', () => {
  expect(writtenBy((output) => output.verbatim(WITH_ESCAPES))).toBe(WITH_ESCAPES);
});

test('on a terminal the next line replaces a wait, unless that is too long; a log keeps them all', () => {
  const waits = (output: Output) => {
    for (const text of ['one', 'over ten columns', 'two']) output.waiting(text);
    output.progress('done');
  };
  expect(writtenBy(waits)).toBe('one\nover ten columns\ntwo\ndone\n');
  vi.stubEnv('TERM', 'xterm');
  const { isTTY, columns } = process.stderr;
  Object.assign(process.stderr, { isTTY: true, columns: 10 });
  onTestFinished(() => void Object.assign(process.stderr, { isTTY, columns }));
  expect(writtenBy(waits)).toBe('one\r\x1b[Kover ten columns\ntwo\r\x1b[Kdone\n');
});

test('text of several lines keeps the columns', () => {
  expect(table(['MESSAGE', 'UNIT'], [['a\n  b', 'web/0']])).toBe('MESSAGE   UNIT\na b       web/0');
  expect(facts({ Remedy: 'a\nb', Next: undefined })).toBe('Remedy:   a\n          b');
});

test('a pair splits at its first "=", and one without a key is not repeated, since it may be a password', () => {
  expect(parsePairs('--config', ['a=b=c', 'd='])).toEqual({ a: 'b=c', d: '' });
  expect(() => parsePairs('--config', ['a=b', 'hunter2'])).toThrow(
    /^--config takes KEY=VALUE, and number 2 of those given is not of that form\.$/,
  );
});

test('columns line up by what a terminal shows, not by the number of characters', () => {
  const rows = ['NAME', '数据库', 'cafe\u0301', '🚀'].map((name) => [name, 'x']);
  expect(table(rows[0]!, rows.slice(1)).split('\n')).toEqual([
    'NAME     x',
    '数据库   x',
    'cafe\u0301     x',
    '🚀       x',
  ]);
});
