import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../../../scripts/bootstrap/checkout.js';
import { temporaryFolder, writeFiles } from '../components/fixtures.ts';

function brokenRules(file: string, source: string) {
  const project = temporaryFolder();
  writeFiles(project, { '.oxlintrc.json': readFileSync(join(CHECKOUT, '.oxlintrc.json'), 'utf8'), [file]: source });
  const { stdout } = spawnSync(process.execPath, [join(CHECKOUT, 'node_modules/.bin/oxlint'), '--format=json'], {
    cwd: project,
    encoding: 'utf8',
  });
  return JSON.parse(stdout)
    .diagnostics.map(({ code }) => code)
    .join();
}

test.each([
  ['shared/a.ts', 'node:fs'],
  ['shared/a.ts', 'react'],
  ['shared/a.ts', '../electron/runs/run.ts'],
  ['renderer/home/a.tsx', 'fs'],
  ['renderer/home/a.tsx', 'electron'],
  ['renderer/home/a.tsx', '../../electron/runs/run.ts'],
  ['electron/cli/a.ts', 'electron'],
  ['electron/cli/a.ts', '../app/window.ts'],
  ['shared/node/kube/a.ts', 'electron/main'],
  ['electron/engine/system/a.ts', '@kubernetes/client-node'],
  ['electron/main/a.ts', '@kubernetes/client-node/dist/config.js'],
  ['electron/main/a.ts', '../../renderer/main.tsx'],
  ['electron/engine/system/a.ts', '../../scripts/exit.ts'],
  ['agent/remote/a.ts', '../../electron/runs/run.ts'],
  ['agent/remote/a.ts', '../../electron/models/images/registry.ts'],
  ['agent/remote/a.ts', '@kubernetes/client-node'],
  ['shared/a.ts', '../agent/main.ts'],
  ['electron/engine/platforms/local/a.ts', '../../../test/support/a.ts'],
])('%s may not import %s', (file, imported) => {
  expect(brokenRules(file, `export { a } from '${imported}';`)).toMatch(/no-restricted-imports|no-nodejs-modules/);
});

test('a dynamic import is held to the same rules', () => {
  expect(brokenRules('electron/cli/a.ts', "export const a = await import('electron');")).toMatch(
    /no-restricted-imports/,
  );
});

test.each([
  ['renderer/home/a.tsx', '../../shared/errors.ts'],
  ['electron/main/a.ts', 'electron'],
  ['electron/preload/a.ts', 'electron'],
  ['agent/remote/a.ts', '../../electron/kube/pods/exec.ts'],
  ['agent/a.ts', '../electron/process/wait.ts'],
  ['shared/node/kube/a.ts', '@kubernetes/client-node'],
  ['scripts/a.ts', '../electron/components/index.ts'],
])('%s may import %s', (file, imported) => {
  expect(brokenRules(file, `export { a } from '${imported}';`)).toBe('');
});

test('source functions need a return type, and those in tests do not', () => {
  const source = 'export function one() { return 1; }';
  expect(brokenRules('shared/a.ts', source)).toMatch(/explicit-function-return-type/);
  expect(brokenRules('test/a.ts', source)).toBe('');
});
