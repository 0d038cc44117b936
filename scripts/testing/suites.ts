import type { TargetName } from '../build/targets.ts';
import { countPlaywright, countVitest, type Tally } from './tally.ts';

const SUITE_NAMES = ['unit', 'integration', 'e2e'] as const;
type SuiteName = (typeof SUITE_NAMES)[number];

interface Suite {
  builds: TargetName[];
  command(report: string): string[];
  count(json: string): Tally;
}

const VIRTUAL_SCREEN =
  process.platform === 'linux' ? ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24'] : [];

function vitest(project: SuiteName, builds: TargetName[]): Suite {
  const reporters = ['--reporter=default', '--reporter=json'];
  return {
    builds,
    command: (report) => [
      'vitest',
      'run',
      `--project=${project}`,
      '--passWithNoTests',
      ...reporters,
      `--outputFile.json=${report}`,
    ],
    count: countVitest,
  };
}

export const SUITES: Record<SuiteName, Suite> = {
  unit: vitest('unit', []),
  integration: vitest('integration', ['cli', 'local', 'agent']),
  e2e: {
    builds: ['cli', 'local', 'agent', 'window'],
    command: () => [...VIRTUAL_SCREEN, 'playwright', 'test', '--pass-with-no-tests', '--reporter=list,json'],
    count: countPlaywright,
  },
};

/** Leading arguments name suites, and none means all. The rest go to the runners, where a word filters by path. */
export function chooseSuites(args: readonly string[]): { names: SuiteName[]; runnerArguments: string[] } {
  const firstOther = args.findIndex((arg) => !SUITE_NAMES.some((name) => name === arg));
  const named = firstOther === -1 ? args : args.slice(0, firstOther);
  return {
    names: SUITE_NAMES.filter((name) => named.length === 0 || named.includes(name)),
    runnerArguments: args.slice(named.length),
  };
}
