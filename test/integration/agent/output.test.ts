// A charm's code on the real Go program's pipes: its bytes are whole, and it waits for whoever takes them.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { localPlace } from '../../../agent/uniter/local-place.ts';
import type { Stdio } from '../../../shared/node/process/stdio.ts';
import { pause } from '../../../shared/node/async/wait.ts';
import { CHECKOUT } from '../../support/home.ts';
import { linkJujud } from '../../support/models/jujud.ts';
import { temporaryFolder } from '../../unit/components/fixtures.ts';

const PATIENTLY = { timeout: 60_000 };
const never = new AbortController().signal;

async function shell() {
  const charmDir = temporaryFolder();
  const toolsDir = await linkJujud(charmDir);
  const place = localPlace({ charmDir, toolsDir, socket: '' });
  return {
    charmDir,
    toolsDir,
    has: (name: string) => existsSync(join(charmDir, name)),
    run: (line: string, stdio: Stdio, signal = never) =>
      place.run({ command: ['sh', '-c', line], env: {}, stdio }, signal),
  };
}

test('any bytes pass both ways, also by the names /dev/stdin and /dev/stderr', async () => {
  const { run } = await shell();
  const bytes = randomBytes(5 << 20);
  const written = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const stdio: Stdio = { input: Readable.from([bytes]), write: (name, chunk) => void written[name].push(chunk) };
  expect(await run('cat /dev/stdin | tee /dev/stderr; exit 9', stdio)).toBe(9);
  for (const chunks of Object.values(written)) expect(Buffer.concat(chunks).equals(bytes)).toBe(true);
});

test('output that is taken long after the exit is whole, and a daemon that holds the pipe is not waited for', async () => {
  const { run, has, charmDir } = await shell();
  let taken = 0;
  async function write(_: string, bytes: Buffer) {
    if (taken === 0) await expect.poll(() => has('done'), PATIENTLY).toBe(true);
    await pause(taken === 0 ? 1500 : 0);
    taken += bytes.length;
  }
  onTestFinished(() => void process.kill(Number(readFileSync(join(charmDir, 'daemon'), 'utf8'))));
  const daemon = `setsid sh -c 'echo $$ >daemon; exec sleep 600' & until [ -s daemon ]; do sleep 0.1; done`;
  expect(await run(`${daemon}; head -c 100000 /dev/zero; touch done`, { write })).toBe(0);
  expect(taken).toBe(100_000);
});

test('input that breaks off ends the command, which never sees an end of input', async () => {
  const { run, has } = await shell();
  async function* input() {
    yield Buffer.from('half\n');
    await expect.poll(() => has('begun'), PATIENTLY).toBe(true);
    throw new Error('cut');
  }
  const line = 'trap "" TERM; touch begun; cat; touch restored';
  await expect(run(line, { input: input(), write() {} })).rejects.toThrow('cut');
  expect(has('restored')).toBe(false);
});

test('a command whose output nobody takes can be cancelled', async () => {
  const { run } = await shell();
  const cancel = new AbortController();
  const write = () => new Promise<void>(() => cancel.abort(new Error('enough')));
  await expect(run('yes', { write }, cancel.signal)).rejects.toThrow('enough');
});

test.each([
  ['many lines', 'yes 0123456789é0123456789 | head -n 200000', '0123456789é0123456789'.repeat(200_000)],
  ['one line', `yes 'é 😀' | head -n 1000000 | tr -d '\\n'`, 'é 😀'.repeat(1_000_000)],
])('a hook that prints %s waits while the log is not read, and the log gets it all', async (_, print, expected) => {
  const { charmDir, toolsDir, has } = await shell();
  const program = join(CHECKOUT, 'test/support/models/hook-process.ts');
  const agent = spawn(process.execPath, [program, charmDir, toolsDir, `touch begun; ${print}; touch done`]);
  onTestFinished(() => void agent.kill());
  await expect.poll(() => has('begun'), PATIENTLY).toBe(true);
  await pause(2000);
  expect(has('done')).toBe(false);

  const lines = (await text(agent.stdout)).trimEnd().split('\n');
  const texts: string[] = lines.map((line) => JSON.parse(line).text);
  expect(texts.join('') === expected).toBe(true);
  expect(texts.every((one) => one.isWellFormed() && one.length <= 16_384)).toBe(true);
});
