import { expect, test } from 'vitest';
import { TaskLog, withOutput } from '../../../agent/uniter/task-output.ts';

const kibibytes = (count: number) => 'x'.repeat(count * 1024);
const output = { stdout: `${kibibytes(900)}out`, stderr: `${'é'.repeat(900_000)}err` };

test('long output keeps its end', () => {
  const { stdout } = withOutput({} as any, output);
  expect(stdout).toMatch(/^\[The start is left out: the limit is 256 KiB.\]\nx+out$/);
  expect(stdout.length).toBeGreaterThan(200 * 1024);
});

test('an action that reaches every limit at once still fits in its Secret', () => {
  const log = new TaskLog(async () => {});
  for (let line = 0; line < 100; line++) log.add(kibibytes(3));
  const task: any = {
    request: { params: kibibytes(256) },
    results: kibibytes(256),
    log: log.lines,
    message: kibibytes(4),
  };
  const finished = withOutput(task, output);
  expect(Buffer.byteLength(JSON.stringify(finished))).toBeLessThan(1024 ** 2);
  expect([finished.stdout.slice(-3), finished.stderr.slice(-3)]).toEqual(['out', 'err']);
});
