import { defineConfig } from 'vitest/config';

// Tests of real servers spend about half their time waiting, so two files keep two cores busy. More starve one another.
const realProcesses = { maxWorkers: 2, testTimeout: 300_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 30_000 } },
      { test: { name: 'integration', include: ['test/integration/**/*.test.ts'], ...realProcesses } },
      { test: { name: 'providers', include: ['test/providers/**/*.test.ts'], ...realProcesses } },
    ],
  },
});
