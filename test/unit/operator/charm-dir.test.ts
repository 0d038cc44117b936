import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { CharmDeployer } from '../../../agent/uniter/charm-deployer.ts';
import { CharmGuard } from '../../../agent/uniter/charm-guard.ts';
import { MachineLock } from '../../../agent/uniter/machine-lock.ts';
import { writeCharm } from '../../support/models/charms.ts';
import { CHECKOUT } from '../../support/home.ts';

const root = mkdtempSync(join(tmpdir(), 'slipway-test-'));
afterAll(() => rmSync(root, { recursive: true }));
const forever = new AbortController().signal;
const folderWith = (files: Record<string, string>) => writeCharm(mkdtempSync(join(root, 'folder-')), files);

test("a new charm replaces the old one's files and keeps what hooks made", async () => {
  const unit = folderWith({});
  const charm = join(unit, 'charm');
  const deployer = () => new CharmDeployer(charm, join(unit, 'manifest'));
  await deployer().deploy(folderWith({ 'src/a.py': '1', 'lib/old/b.py': '', swap: 'file' }), 'one');
  writeCharm(charm, { 'src/made': 'mine', 'lib/old/__pycache__/b.pyc': '' });

  const next = folderWith({ 'src/a.py': '2', 'swap/inner': '' });
  chmodSync(join(next, 'src/a.py'), 0o755);
  symlinkSync('src', join(next, 'link'));
  await deployer().deploy(next, 'two');
  expect([readdirSync(charm), readdirSync(join(charm, 'src'))]).toEqual([
    ['link', 'src', 'swap'],
    ['a.py', 'made'],
  ]);
  expect(readFileSync(join(charm, 'src/a.py'), 'utf8')).toBe('2');
  expect([statSync(join(charm, 'src/a.py')).mode & 0o777, readlinkSync(join(charm, 'link'))]).toEqual([0o755, 'src']);

  const clashing = folderWith({ 'src/made/inner': '' });
  for (const _ of [1, 2])
    await expect(deployer().deploy(clashing, 'three')).rejects.toThrow(
      'folder at src/made, where a hook has made a file',
    );
  expect(readFileSync(join(charm, 'src/made'), 'utf8')).toBe('mine');
  await deployer().deploy(next, 'two');
  expect(readFileSync(join(charm, 'src/a.py'), 'utf8')).toBe('2');
});

test('the guard admits readers only while unlocked, and locking waits for those inside', async () => {
  const [guard, inside, seen] = [new CharmGuard(), Promise.withResolvers<void>(), [] as string[]];
  void guard.visit(() => (seen.push('first in'), inside.promise), forever);
  await setImmediate();
  seen.push('unlocking');
  guard.unlock();
  await setImmediate();
  const locked = guard.lock(forever).then(() => seen.push('locked'));
  const giveUp = new AbortController();
  const second = guard.visit(async () => seen.push('second in'), giveUp.signal);
  await setImmediate();
  seen.push('first out');
  inside.resolve();
  await locked;
  giveUp.abort(new Error('gave up'));
  await expect(second).rejects.toThrow('gave up');
  expect(seen).toEqual(['unlocking', 'first in', 'first out', 'locked']);
});

test('the machine lock is held across processes, can be given up on, and is freed by death', async () => {
  const script = `const { MachineLock } = await import('./agent/uniter/machine-lock.ts');
    await new MachineLock(process.argv[1]).holding(() => new Promise(() => console.log('held')), new AbortController().signal);`;
  const holder = spawn(process.execPath, ['--input-type=module', '-e', script, root], { cwd: CHECKOUT });
  onTestFinished(() => void holder.kill('SIGKILL'));
  await once(holder.stdout, 'data');

  const [lock, order] = [new MachineLock(root), [] as number[]];
  const impatient = lock.holding(async () => order.push(0), AbortSignal.timeout(400));
  const patient = [1, 2, 3].map((turn) => lock.holding(async () => order.push(turn), forever));
  await expect(impatient).rejects.toThrow('timeout');
  expect(order).toEqual([]);
  holder.kill('SIGKILL');
  await Promise.all(patient);
  expect(order).toEqual([1, 2, 3]);
});
