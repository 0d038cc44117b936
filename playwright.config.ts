import { defineConfig } from '@playwright/test';

export default defineConfig({
  projects: [
    { name: 'e2e', testDir: 'test/e2e' },
    { name: 'package', testDir: 'test/package', workers: 1 },
  ],
  // With one, these would still be running long after the integration tests beside them.
  workers: 2,
  forbidOnly: true,
  timeout: 360_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
});
