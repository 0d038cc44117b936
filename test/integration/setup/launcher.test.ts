import { execFile } from 'node:child_process';
import { cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { IMAGES } from '../../../electron/engine/components/pins.ts';
import { CHECKOUT } from '../../../scripts/bootstrap/checkout.js';
import { temporaryFolder, writeFiles } from '../../unit/components/fixtures.ts';

const COPIED = [
  'scripts',
  'shared',
  'electron',
  'assets/components',
  'agent/jujud',
  'package.json',
  'package-lock.json',
];

/** The real scripts around a tiny program, in a checkout that was never set up, started through a link. */
function newCheckout() {
  const root = join(temporaryFolder(), 'my checkout');
  for (const path of COPIED) cpSync(join(CHECKOUT, path), join(root, path), { recursive: true });
  symlinkSync(join(CHECKOUT, 'node_modules'), join(root, 'node_modules'));
  writeFiles(root, {
    'electron/cli/main.ts': `
      import { IMAGES } from '../engine/components/pins.ts';
      const { word } = await import('./word.ts');
      console.log(JSON.stringify({ word, pid: process.pid, args: process.argv.slice(2), cwd: process.cwd(), IMAGES }));`,
    'electron/cli/word.ts': "export const word = 'first';",
    'agent/main.ts': '',
    'providers/local/controller/main.ts': '',
    'providers/local/supervisor/main.ts': '',
    'providers/ssh/main.ts': '',
  });
  const elsewhere = temporaryFolder();
  symlinkSync(join(root, 'scripts/slipway'), join(elsewhere, 'slipway'));
  const slipway = async (...args: string[]) => {
    const running = promisify(execFile)('./slipway', args, { cwd: elsewhere });
    const { stdout, stderr } = await running;
    return { printed: JSON.parse(stdout), stderr, pid: running.child.pid };
  };
  return { root, elsewhere, slipway };
}

test('the launcher sets up and builds once, then becomes the program', async () => {
  const { elsewhere, slipway } = newCheckout();
  const first = await slipway('two words', '*', 'components');
  expect(first.stderr).toMatch(/Slipway is set up[^]*Built cli/);
  const args = ['two words', '*', 'components'];
  expect(first.printed).toEqual({ word: 'first', pid: first.pid, args, cwd: elsewhere, IMAGES });
  expect((await slipway('again')).stderr).toBe('');
});

test('an edit is built, even by several at once, and a running program keeps its chunks', async () => {
  const { root, slipway } = newCheckout();
  await slipway('run');
  const before = readdirSync(join(root, 'dist'));
  writeFiles(root, { 'electron/cli/word.ts': "export const word = 'second';" });
  const runs = await Promise.all([slipway('a'), slipway('b'), slipway('c')]);
  expect(runs.map(({ printed }) => printed.word)).toEqual(['second', 'second', 'second']);
  expect(readdirSync(join(root, 'dist'))).toEqual(expect.arrayContaining(before));
});

test('a deleted output is built again, and a broken source never runs the old build', async () => {
  const { root, slipway } = newCheckout();
  await slipway('run');
  rmSync(join(root, 'dist/cli.js'));
  expect((await slipway('run')).printed.word).toBe('first');

  writeFiles(root, { 'electron/cli/word.ts': 'export const word = ;' });
  await expect(slipway('run')).rejects.toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('word.ts:1'),
  });
});
