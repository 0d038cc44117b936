import type { Reporter, TestModule } from 'vitest/node';
import { emptyTally, writeTally } from './tally.ts';

export default class TallyReporter implements Reporter {
  onTestRunEnd(files: readonly TestModule[]): void {
    const tally = emptyTally();
    for (const file of files) {
      const count = (state: 'passed' | 'failed' | 'skipped'): number => [...file.children.allTests(state)].length;
      tally.passed += count('passed');
      tally.skipped += count('skipped');
      // A file that does not load, or whose hook throws, fails with no failed test in it.
      tally.failed += count('failed') || Number(file.state() === 'failed');
      const { collectDuration, duration } = file.diagnostic();
      tally.milliseconds[file.moduleId] = collectDuration + duration;
    }
    writeTally(tally);
  }
}
