import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { linux } from '../../../shared/node/os/linux.ts';
import { macos } from '../../../shared/node/os/macos.ts';
import { query } from '../../../shared/node/os/query.ts';
import { windows } from '../../../shared/node/os/windows.ts';
import { CHECKOUT } from '../../../scripts/bootstrap/checkout.js';

const ASKS_WHICH_SYSTEM = [
  /\bprocess\.(platform|arch)\b/,
  /\b(platform|arch)\b[^{}]*\} (= process;|from 'node:(os|process)')/,
  /'(win32|darwin)'/,
];
const COUNTS_ON_LINUX = [/['"`]\/proc\b/, /\/os\/(proc|linux|macos|windows|posix)\.ts/, /\bprocess\.gete?[ug]id\b/];

function filesWith(patterns: RegExp[], except: string[]) {
  return globSync('{agent,electron,providers,renderer,shared}/**/*.{ts,tsx}', { cwd: CHECKOUT })
    .filter((file) => !except.some((folder) => file.startsWith(folder)))
    .filter((file) => {
      const source = readFileSync(join(CHECKOUT, file), 'utf8');
      return patterns.some((pattern) => pattern.test(source));
    });
}

afterEach(() => vi.unstubAllEnvs());

test('only shared/node/os asks which system this is', () => {
  expect(filesWith(ASKS_WHICH_SYSTEM, ['shared/node/os/'])).toEqual([]);
  expect(filesWith(ASKS_WHICH_SYSTEM, [])).toContain('shared/node/os/index.ts');
});

test('besides it, only what runs on Linux alone counts on Linux', () => {
  expect(
    filesWith(COUNTS_ON_LINUX, [
      'shared/node/os/',
      'shared/node/process/own-network.ts',
      'electron/engine/platforms/local/',
      'electron/engine/platforms/ssh/host/',
      'providers/',
      'agent/',
    ]),
  ).toEqual([]);
});

test.each([
  [linux, '/home/me/.local/share/slipway', '/home/me/.cache'],
  [macos, '/home/me/Library/Application Support/Slipway', '/home/me/Library/Caches'],
  [windows, '/home/me/AppData/Local/Slipway', '/home/me/AppData/Local'],
])('$title keeps state and caches in its usual folders', (system, state, caches) => {
  for (const name of ['XDG_DATA_HOME', 'XDG_CACHE_HOME', 'LOCALAPPDATA']) vi.stubEnv(name, '');
  vi.stubEnv('HOME', '/home/me');
  expect([system.stateFolder(), system.cachesFolder()]).toEqual([state, caches]);
});

test('a system program that finds nothing is not confused with one that cannot be run', async () => {
  expect(await query('sh', ['-c', 'echo found'])).toBe('found');
  expect(await query('sh', ['-c', 'exit 1'])).toBe('');
  await expect(query('no-such-program', [])).rejects.toThrow('ENOENT');
});
