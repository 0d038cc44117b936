import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/**
 * The order of the integration files, by a part of their paths. Long ones come first, so that none runs alone at the
 * end. Those on the shared cluster come together, so that it does not idle. The rest are short, and come last.
 */
const ORDER = [
  /two-hosts|five-hosts/,
  /clouds\/(aws|move-and-delete|vsphere)\./,
  /releases\/|clusters\/(faults|local-cluster|plain-user)/,
  /models\/(hook-commands|operator|other-clusters)/,
  /system\/|clouds\/(added-provider|supplied-webhook|templates)|image-archives/,
  /models\/(application|sidecar|storage|upgrade)/,
  /models\/|image-repository/,
  /./,
];

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => ORDER.findIndex((part) => part.test(moduleId));
    return files.toSorted((a, b) => rank(a) - rank(b) || a.moduleId.localeCompare(b.moduleId));
  }
}

// With more than two files at once, clusters starve one another, and each takes many times longer to start.
const realProcesses = { maxWorkers: 2, testTimeout: 900_000, hookTimeout: 600_000 };
const withSharedCluster = { ...realProcesses, globalSetup: 'test/support/shared-cluster.ts' };

export default defineConfig({
  test: {
    sequence: { sequencer: LongestFirst },
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/unit/**/*.test.ts'],
          testTimeout: 30_000,
          // A process for each file would load the npm packages a hundred times.
          isolate: false,
          setupFiles: 'test/support/restore-process.ts',
        },
      },
      { test: { name: 'integration', include: ['test/integration/**/*.test.ts'], ...withSharedCluster } },
      { test: { name: 'chaos', include: ['test/chaos/**/*.test.ts'], ...withSharedCluster } },
      { test: { name: 'providers', include: ['test/providers/**/*.test.ts'], ...realProcesses } },
    ],
  },
});
