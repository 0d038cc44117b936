import { appendFileSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { levelOf } from '../../../shared/node/process/log-level.ts';
import { followLogFiles, readLogFiles } from '../../../electron/engine/runs/log-reader.ts';
import { LogWriter } from '../../../electron/engine/runs/log-writer.ts';
import { TestHome } from '../../support/home.ts';

const line = (time: number, text = `line ${time}`) => ({ time, source: 'test', level: 'info' as const, text });

function write(file: string, times: number[], text?: string) {
  using writer = new LogWriter(file);
  for (const time of times) writer.write(line(time, text));
}

test('several logs read as one, in time order', async () => {
  await using home = new TestHome();
  write(home.file('a.log'), [1, 4]);
  write(home.file('b.log'), [2, 3]);
  const lines = await readLogFiles(['a.log', 'b.log', 'absent.log'].map((name) => home.file(name)));
  expect(lines).toEqual([1, 2, 3, 4].map((time) => line(time)));
});

test('a line that a crash cut short costs no other line', async () => {
  await using home = new TestHome();
  write(home.file('a.log'), [1]);
  appendFileSync(home.file('a.log'), '{"time":2,"sou');
  write(home.file('a.log'), [3]);
  expect(await readLogFiles([home.file('a.log')])).toEqual([line(1), line(3)]);
});

test('the disk used is bounded, and a follower misses nothing across rotations', async () => {
  await using home = new TestHome();
  const file = home.file('a.log');
  const seen: number[] = [];
  const stop = new AbortController();
  const following = followLogFiles([file], 1000, (lines) => seen.push(...lines.map(({ time }) => time)), stop.signal);
  write(file, [-1]);
  await expect.poll(() => seen, { timeout: 20_000 }).toEqual([-1]);

  const all = Array.from({ length: 5000 }, (_, index) => index);
  for (let from = 0; from < all.length; from += 1000) {
    write(file, all.slice(from, from + 1000), 'é'.repeat(5000));
    await expect.poll(() => seen.at(-1), { timeout: 20_000 }).toBe(from + 999);
  }
  stop.abort();
  await following;

  expect(seen).toEqual([-1, ...all]);
  expect(readdirSync(dirname(file))).toEqual(['a.log', 'a.log.1']);
  expect(statSync(file).size + statSync(`${file}.1`).size).toBeLessThan(32 * 1024 * 1024);
});

test.each([
  ['E1225 13:39:05.831085   27589 run.go:72] "command failed"', 'error'],
  ['W1225 13:39:05.831085   1 a.go:1] careful', 'warn'],
  ['I1225 13:39:05.831085   1 a.go:1] no error here', 'info'],
  ['{"level":"warn","ts":"…"}', 'warn'],
  ['time="2026-01-01T00:00:00Z" level=debug msg="x"', 'debug'],
  ['panic: runtime error', 'error'],
  ['Everything is fine', 'info'],
])('%s is %s', (text, level) => expect(levelOf(text)).toBe(level));

test('a line that a full disk cut short costs no later line', async () => {
  await using home = new TestHome();
  const file = home.file('a.log');
  using writer = new LogWriter(file);
  const writeNow = (time: number) => (writer.write(line(time)), writer.flush());
  writeNow(1);
  rmSync(file);
  symlinkSync('/dev/full', file);
  writeNow(2);
  rmSync(file);
  home.file('a.log', '{"time":2,"sou');
  writeNow(3);
  expect(await readLogFiles([file])).toEqual([line(3)]);
});
