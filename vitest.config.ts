import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

// One file's waits leave room for a second. More than two starve one another on a small machine.
const realProcesses = { maxWorkers: 2, testTimeout: 300_000, hookTimeout: 300_000 };

/** Files that share a cluster go last and together, so that it does not idle beside the others. */
class SharersLast extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const shares = ({ moduleId }: TestSpecification): number =>
      Number(readFileSync(moduleId, 'utf8').includes('support/models/model.ts'));
    return (await super.sort(files)).toSorted((a, b) => shares(a) - shares(b));
  }
}

export default defineConfig({
  test: {
    sequence: { sequencer: SharersLast },
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 30_000 } },
      {
        test: {
          name: 'integration',
          include: ['test/integration/**/*.test.ts'],
          globalSetup: 'test/support/shared-cluster.ts',
          ...realProcesses,
        },
      },
      {
        test: {
          name: 'chaos',
          include: ['test/chaos/**/*.test.ts'],
          globalSetup: 'test/support/shared-cluster.ts',
          ...realProcesses,
          testTimeout: 900_000,
        },
      },
      { test: { name: 'providers', include: ['test/providers/**/*.test.ts'], ...realProcesses } },
    ],
  },
});
