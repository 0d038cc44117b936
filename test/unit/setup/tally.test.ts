import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, toolEnvironment } from '../../../scripts/bootstrap/checkout.js';
import { chooseSuites, SUITES } from '../../../scripts/testing/suites.ts';
import { countVitest, readTally } from '../../../scripts/testing/tally.ts';
import { temporaryFolder, writeFiles } from '../components/fixtures.ts';

function tallyOf(suite: 'unit' | 'e2e', files: Record<string, string>) {
  const project = temporaryFolder();
  writeFiles(project, files);
  symlinkSync(join(CHECKOUT, 'node_modules'), join(project, 'node_modules'));
  const report = join(project, 'report.json');
  const command = SUITES[suite].command(report);
  const runner = command.findIndex((word) => word === 'vitest' || word === 'playwright');
  const env = { ...toolEnvironment(), PLAYWRIGHT_JSON_OUTPUT_FILE: report };
  const { status } = spawnSync('env', command.slice(runner), { cwd: project, env });
  return readTally(report, SUITES[suite].count, status ?? 1);
}

const TWO_PASS_ONE_FAILS = "test('a', () => {}); test('b', () => {}); test('c', () => { throw new Error('no'); });";

test("Vitest's failed tests and files that do not load are all counted", () => {
  const tally = tallyOf('unit', {
    'vitest.config.mjs': "export default { cacheDir: 'cache', test: { name: 'unit', globals: true } };",
    'a.test.mjs': TWO_PASS_ONE_FAILS,
    'b.test.mjs': "import './absent.mjs';",
  });
  expect(tally).toEqual({ passed: 2, failed: 2 });
});

test("Playwright's tests are counted", () => {
  const tally = tallyOf('e2e', {
    'playwright.config.mjs': "export default { projects: [{ name: 'e2e' }] };",
    'a.spec.mjs': `import { test } from '@playwright/test'; ${TWO_PASS_ONE_FAILS}`,
  });
  expect(tally).toEqual({ passed: 2, failed: 1 });
});

test('a runner that fails without naming a test still counts as a failure', () => {
  const folder = temporaryFolder();
  writeFiles(folder, { 'clean.json': JSON.stringify({ numPassedTests: 3, numFailedTests: 0, testResults: [] }) });
  expect(readTally(join(folder, 'clean.json'), countVitest, 1)).toEqual({ passed: 3, failed: 1 });
  expect(readTally(join(folder, 'absent.json'), countVitest, 0)).toEqual({ passed: 0, failed: 1 });
});

test.each([
  [[], ['unit', 'integration', 'e2e'], []],
  [['e2e', 'unit'], ['unit', 'e2e'], []],
  [['integration', 'system'], ['integration'], ['system']],
  [['wizard'], ['unit', 'integration', 'e2e'], ['wizard']],
])('npm test -- %j', (args, names, runnerArguments) => {
  expect(chooseSuites(args)).toEqual({ names, runnerArguments });
});
