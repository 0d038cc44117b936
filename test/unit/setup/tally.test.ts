import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, toolEnvironment } from '../../../scripts/bootstrap/checkout.js';
import { chooseSuites, SUITES } from '../../../scripts/testing/suites.ts';
import { describeSlowest, emptyTally, readTally, TALLY_VARIABLE } from '../../../scripts/testing/tally.ts';
import { temporaryFolder, writeFiles } from '../components/fixtures.ts';

function tallyOf(suite: 'unit' | 'e2e', files: Record<string, string>) {
  const project = temporaryFolder();
  writeFiles(project, files);
  symlinkSync(join(CHECKOUT, 'node_modules'), join(project, 'node_modules'));
  const report = join(project, 'report.json');
  const { command } = SUITES[suite];
  const runner = command.findIndex((word) => word === 'vitest' || word === 'playwright');
  const env = { ...toolEnvironment(), [TALLY_VARIABLE]: report };
  const { status } = spawnSync('env', command.slice(runner), { cwd: project, env });
  return readTally(report, status ?? 1);
}

const FOUR_TESTS = `test('a', () => {}); test('b', () => {}); test('c', () => { throw new Error('no'); });
  test.skip('d', () => {}); test.beforeAll(() => new Promise((resolve) => setTimeout(resolve, 300)));`;

test("Vitest's failed tests and files that do not load are all counted", () => {
  const tally = tallyOf('unit', {
    'vitest.config.mjs': "export default { cacheDir: 'cache', test: { name: 'unit', globals: true } };",
    'a.test.mjs': FOUR_TESTS,
    'b.test.mjs': "import './absent.mjs';",
  });
  expect(tally).toMatchObject({ passed: 2, failed: 2, skipped: 1 });
  expect(Math.max(...Object.values(tally.milliseconds)), 'with its hooks').toBeGreaterThan(290);
});

test("Playwright's tests are counted", () => {
  const tally = tallyOf('e2e', {
    'playwright.config.mjs': "export default { projects: [{ name: 'e2e' }] };",
    'a.spec.mjs': `import { test } from '@playwright/test'; ${FOUR_TESTS}`,
  });
  expect(tally).toMatchObject({ passed: 2, failed: 1, skipped: 1 });
  expect(Math.max(...Object.values(tally.milliseconds)), 'with its hooks').toBeGreaterThan(290);
});

test('a runner that fails without naming a test still counts as a failure', () => {
  const folder = temporaryFolder();
  writeFiles(folder, { 'clean.json': JSON.stringify({ ...emptyTally(), passed: 3 }) });
  expect(readTally(join(folder, 'clean.json'), 1)).toMatchObject({ passed: 3, failed: 1 });
  expect(readTally(join(folder, 'absent.json'), 0)).toMatchObject({ passed: 0, failed: 1 });
});

test('the slowest files come first', () => {
  const described = describeSlowest('unit', { ...emptyTally(), milliseconds: { 'a.ts': 2000, 'b.ts': 61_400 } });
  expect(described).toBe('Slowest files of unit (2 files, 63 s in all):\n    61 s  b.ts\n     2 s  a.ts');
});

test.each([
  [[], ['unit', 'integration', 'e2e'], []],
  [['e2e', 'unit'], ['unit', 'e2e'], []],
  [['integration', 'system'], ['integration'], ['system']],
  [['wizard'], ['unit', 'integration', 'e2e'], ['wizard']],
])('npm test -- %j', (args, names, runnerArguments) => {
  expect(chooseSuites(args)).toEqual({ names, runnerArguments });
});
