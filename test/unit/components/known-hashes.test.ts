import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { sha256, sha256OfFile } from '../../../electron/components/hash.ts';
import { adoptHashes, knownHashes, knownHashOf } from '../../../electron/components/known-hashes.ts';
import { pollUntil } from '../../../electron/process/wait.ts';
import { TestHome } from '../../support/home.ts';

afterEach(() => void vi.useRealTimers());

const statOf = (path: string) => statSync(path, { bigint: true });
const later = (seconds: number) => vi.setSystemTime(Date.now() + seconds * 1000);

test('a hash is remembered for a minute, unless the file has only just been written', async () => {
  await using home = new TestHome();
  const path = home.file('program', 'one');
  vi.setSystemTime(statSync(path).ctime);
  await sha256OfFile(path);
  expect(knownHashOf(statOf(path))).toBeUndefined();
  later(5);
  await sha256OfFile(path);
  expect(knownHashOf(statOf(path))).toBe(sha256('one'));
  later(61);
  expect(knownHashOf(statOf(path))).toBeUndefined();
});

test('a file is read again once it is changed, even with its size and dates kept', async () => {
  await using home = new TestHome();
  const path = home.file('program', 'one');
  const before = statOf(path);
  later(5);
  await sha256OfFile(path);
  await pollUntil(() => {
    writeFileSync(path, 'two');
    utimesSync(path, before.atime, before.mtime);
    return statOf(path).ctimeNs !== before.ctimeNs;
  }, AbortSignal.timeout(5000));
  expect(await sha256OfFile(path)).toBe(sha256('two'));
});

test('what another process has read is not read again', async () => {
  await using home = new TestHome();
  const path = home.file('program', 'one');
  later(5);
  await sha256OfFile(path);
  adoptHashes(JSON.parse(JSON.stringify(knownHashes()).replaceAll(sha256('one'), 'as-handed-over')));
  expect(await sha256OfFile(path)).toBe('as-handed-over');
});
