import { execFileSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../../../scripts/bootstrap/checkout.js';
import { temporaryFolder } from '../components/fixtures.ts';

test('in a fresh checkout, the Node that runs npm gets ours', () => {
  const cwd = temporaryFolder();
  for (const path of ['package.json', 'scripts/bootstrap'])
    cpSync(join(CHECKOUT, path), join(cwd, path), { recursive: true });
  for (const path of ['agent', 'assets', 'node_modules', 'scripts/setup'])
    symlinkSync(join(CHECKOUT, path), join(cwd, path));
  const script = "await (await import('./scripts/bootstrap/node.js')).bootstrapNode()";
  execFileSync(process.env.npm_node_execpath ?? process.execPath, ['--input-type=module', '-e', script], { cwd });
  expect(execFileSync(join(cwd, '.slipway/node'), ['--version'], { encoding: 'utf8' })).toBe(`${process.version}\n`);
});
