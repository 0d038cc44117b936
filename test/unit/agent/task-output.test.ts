import { expect, test } from 'vitest';
import { OutputTail, TaskLog, withOutput } from '../../../agent/uniter/task-output.ts';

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

test('output that just fills what is kept still says that its start is left out', () => {
  const tail = new OutputTail();
  for (let chunk = 0; chunk < 8; chunk++) tail.write('stdout', Buffer.from(kibibytes(64)));
  expect(withOutput({} as any, tail.text()).stdout).toMatch(/^\[The start is left out/);
});

test("a long line of an action's log stays whole", () => {
  const log = new TaskLog(async () => {});
  log.add(kibibytes(20));
  expect(log.lines).toEqual([kibibytes(20)]);
});
