import { afterEach, expect, test, vi } from 'vitest';
import { parsePairs } from '../../../electron/cli/grammar/pairs.ts';
import { Output } from '../../../electron/cli/output.ts';
import { describeCheck } from '../../../electron/cli/terminal/checks.ts';
import { facts, table } from '../../../electron/cli/terminal/table.ts';
import { SlipwayError } from '../../../shared/errors.ts';

const WITH_ESCAPES = 'a\x1b]0;title\x07\x1b[2Jb\rc';

function writtenBy(act: (output: Output) => void) {
  let written = '';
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

test('text of several lines keeps the columns', () => {
  expect(
    table([
      ['MESSAGE', 'UNIT'],
      ['a\n  b', 'web/0'],
    ]),
  ).toBe('MESSAGE   UNIT\na b       web/0');
  expect(facts({ Remedy: 'a\nb', Next: undefined })).toBe('Remedy:   a\n          b');
});

test('a pair splits at its first "=", and one without a key is not repeated, since it may be a password', () => {
  expect(parsePairs('--config', ['a=b=c', 'd='])).toEqual({ a: 'b=c', d: '' });
  expect(() => parsePairs('--config', ['a=b', 'hunter2'])).toThrow(
    /^--config takes KEY=VALUE, and number 2 of those given is not of that form\.$/,
  );
});
