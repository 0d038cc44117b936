import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { identityText, ownIdentity, type ProcessIdentity } from '../../../shared/node/process/identity.ts';
import { Lock } from '../../../shared/node/storage/lock.ts';
import { StoredFormat } from '../../../shared/node/storage/stored.ts';
import { CHECKOUT, TestHome } from '../../support/home.ts';

const stored = new StoredFormat(1, z.object({ count: z.int() }));
const refusal = ({ purpose }: { purpose: string }) => new Error(`held for ${purpose}`);

test('a stored file is owner-only and reads back', async () => {
  await using home = new TestHome();
  await stored.write(home.file('a.json'), { count: 3 });
  expect(await stored.read(home.file('a.json'))).toEqual({ count: 3 });
  expect(statSync(home.file('a.json')).mode & 0o777).toBe(0o600);
  expect(await stored.read(home.file('absent.json'))).toBeUndefined();
});

test.each([
  ['{"format":1,"cou', 'not whole JSON'],
  ['{"count":1}', 'no format version'],
  ['{"format":1,"count":"x"}', '"count" is missing or wrong'],
  ['{"format":2}', 'newer Slipway'],
])('%s is refused', async (text, why) => {
  await using home = new TestHome();
  await expect(stored.read(home.file('a.json', text))).rejects.toThrow(why);
});

test('a lock has one holder at a time, however many contend', async () => {
  await using home = new TestHome();
  let inside = 0;
  const crowding: number[] = [];
  const contend = async () => {
    await using _held = await new Lock(home.path, 'demo').acquire('test', refusal);
    crowding.push(++inside);
    await sleep(5);
    inside--;
  };
  for (let round = 0; round < 5; round++) await Promise.allSettled([contend(), contend(), contend()]);
  expect(new Set(crowding)).toEqual(new Set([1]));
});

test('a lock names its holder, and leaves other names free', async () => {
  await using home = new TestHome();
  await using _held = await new Lock(home.path, 'demo').acquire('create', refusal);
  await using _other = await new Lock(home.path, 'demo-2').acquire('stop', refusal);
  await expect(new Lock(home.path, 'demo').acquire('delete', refusal)).rejects.toThrow('held for create');
});

test('a claim whose pid now belongs to a stranger holds nothing', async () => {
  await using home = new TestHome();
  const claim = (owner: ProcessIdentity) => home.file(`demo@create@${identityText(owner)}@0`, '');
  const lock = new Lock(home.file(''), 'demo');
  const alive = claim(await ownIdentity());
  expect((await lock.holder())?.purpose).toBe('create');
  rmSync(alive);
  claim({ pid: process.pid, started: 'long ago' });
  expect(await lock.holder()).toBeUndefined();
  await using _held = await lock.acquire('delete', refusal);
  expect(readdirSync(home.file(''))).toEqual([expect.stringMatching(/^demo@delete@/)]);
});

test('a lock that is waited for is taken once it is free, unless the wait is given up', async () => {
  await using home = new TestHome();
  const lock = new Lock(home.path, 'demo');
  const first = await lock.acquire('create', refusal);
  const impatient = new AbortController();
  await expect(lock.waitFor('stop', () => impatient.abort('enough'), impatient.signal)).rejects.toBe('enough');
  await using _second = await lock.waitFor(
    'delete',
    () => void first[Symbol.asyncDispose](),
    new AbortController().signal,
  );
  expect(readdirSync(home.path)).toEqual([expect.stringMatching(/^demo@delete@/)]);
});

test('a process that is out of descriptors does not take a living holder for dead', async () => {
  const script = `
    const { isAlive, ownIdentity } = await import('./shared/node/process/identity.ts');
    const { closeSync, openSync } = await import('node:fs');
    const [self, opened] = [await ownIdentity(), []];
    try { for (;;) opened.push(openSync('/dev/null')); } catch {}
    const answer = await isAlive(self).catch(({ code }) => code);
    opened.forEach((fd) => closeSync(fd));
    console.log(answer);`;
  const command = ['-c', 'ulimit -n 256; exec "$@"', 'sh', process.execPath, '--input-type=module', '-e', script];
  expect(execFileSync('sh', command, { cwd: CHECKOUT, encoding: 'utf8' })).toBe('EMFILE\n');
});
