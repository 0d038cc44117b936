import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toolEnvironment } from '../bootstrap/checkout.js';
import { foreground } from '../bootstrap/foreground.js';
import { buildTargets } from '../build/build.ts';
import { TEST_RELEASE } from '../package/names.ts';
import { setUp } from '../setup/index.ts';
import { AWS_CLI } from '../setup/python-tools.ts';
import { isolationPrefix } from '../testing/isolation.ts';
import { setUpReleases } from '../testing/releases.ts';
import { chooseSuites, type SuiteName, SUITES } from '../testing/suites.ts';
import { describeSlowest, readTally, type Tally, TALLY_VARIABLE } from '../testing/tally.ts';

export async function run(args: string[]): Promise<number> {
  const { names, runnerArguments } = chooseSuites(args);
  const hasWindow = names.some((name) => SUITES[name].builds.includes('window'));
  await setUp({
    required: hasWindow ? ['window', 'tests'] : names.includes('integration') ? ['tests'] : [],
    fixtures: names.some((name) => name !== 'unit'),
    more: names.flatMap((name) => SUITES[name].components),
    tools: names.includes('providers') ? [AWS_CLI] : [],
  });
  if (names.includes('integration')) await setUpReleases();
  await buildTargets([...new Set(names.flatMap((name) => SUITES[name].builds))]);

  if (names.includes('package')) {
    const code = await (await import('./package.ts')).run(['--platforms=aws,vsphere'], TEST_RELEASE);
    if (code !== 0) return code;
  }

  const reports = mkdtempSync(join(tmpdir(), 'slipway-reports-'));
  process.once('exit', () => rmSync(reports, { recursive: true, force: true }));
  const isolation = isolationPrefix();
  const tallies = new Map<SuiteName, Tally>();
  async function runSuite(name: SuiteName): Promise<void> {
    const report = join(reports, `${name}.json`);
    const [program = '', ...rest] = [...isolation, ...SUITES[name].command, ...runnerArguments];
    const env = { ...toolEnvironment(), ELECTRON_RUN_AS_NODE: undefined, [TALLY_VARIABLE]: report };
    tallies.set(name, readTally(report, await foreground(program, rest, { env })));
  }
  // Integration tests take longest and often wait, so the other suites run beside them, one after another.
  const integration = names.includes('integration') ? runSuite('integration') : undefined;
  for (const name of names.filter((one) => one !== 'integration')) await runSuite(name);
  await integration;

  let [passed, failed, skipped] = [0, 0, 0];
  for (const [name, tally] of tallies) {
    console.log(`${describeSlowest(name, tally)}\n`);
    passed += tally.passed;
    failed += tally.failed;
    skipped += tally.skipped;
  }
  if (passed + failed + skipped === 0) console.error('No test matches those arguments.');
  console.log(`${passed} passed, ${failed} failed, ${skipped} skipped`);
  return passed > 0 && failed === 0 ? 0 : 1;
}
