import type { Reporter, TestCase, TestResult } from '@playwright/test/reporter';
import { emptyTally, writeTally } from './tally.ts';

const COUNTED_AS = { expected: 'passed', unexpected: 'failed', flaky: 'failed', skipped: 'skipped' } as const;

export default class TallyReporter implements Reporter {
  readonly #tally = emptyTally();

  onTestEnd(test: TestCase, { startTime }: TestResult): void {
    const { milliseconds } = this.#tally;
    this.#tally[COUNTED_AS[test.outcome()]]++;
    // The result's own duration leaves out beforeAll and the worker's fixtures.
    milliseconds[test.location.file] = (milliseconds[test.location.file] ?? 0) + Date.now() - startTime.getTime();
  }

  onError(): void {
    this.#tally.failed++;
  }

  onEnd(): void {
    writeTally(this.#tally);
  }
}
