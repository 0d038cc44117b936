import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { sha256, sha256OfFile } from '../../../electron/engine/components/hash.ts';
import { adoptHashes, knownHashes, recentHashOf } from '../../../electron/engine/components/known-hashes.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';
import { TestHome } from '../../support/home.ts';

afterEach(() => void vi.useRealTimers());

const statOf = (path: string) => statSync(path, { bigint: true });
const later = (seconds: number) => vi.setSystemTime(Date.now() + seconds * 1000);

/** From here on, what comes from memory can be told from what is read. */
const markKnown = (text: string) =>
  adoptHashes(JSON.parse(JSON.stringify(knownHashes()).replaceAll(sha256(text), 'remembered')));

test('a hash is remembered for a minute, unless the file has only just been written', async () => {
  await using home = new TestHome();
  const path = home.file('program', 'one');
  vi.setSystemTime(statSync(path).ctime);
  await recentHashOf(path);
  markKnown('one');
  later(5);
  expect(await recentHashOf(path)).toBe(sha256('one'));
  markKnown('one');
  expect(await recentHashOf(path)).toBe('remembered');
  later(61);
  expect(await recentHashOf(path)).toBe(sha256('one'));
});

test('a file is read again once it is changed, even with its size and dates kept', async () => {
  await using home = new TestHome();
  const path = home.file('program', 'one');
  const before = statOf(path);
  later(5);
  await recentHashOf(path);
  await pollUntil(() => {
    writeFileSync(path, 'two');
    utimesSync(path, before.atime, before.mtime);
    return statOf(path).ctimeNs !== before.ctimeNs;
  }, AbortSignal.timeout(5000));
  expect(await recentHashOf(path)).toBe(sha256('two'));
});

test('charms and other files that users bring are read every time', async () => {
  await using home = new TestHome();
  const path = home.file('charm', 'one');
  later(5);
  await recentHashOf(path);
  markKnown('one');
  expect(await sha256OfFile(path)).toBe(sha256('one'));
});
