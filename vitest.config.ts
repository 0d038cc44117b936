import { defineConfig } from 'vitest/config';

// One file's waits leave room for a second. More than two starve one another on a small machine.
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
