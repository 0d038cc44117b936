import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { CHECKOUT, TestHome } from '../support/home.ts';

const MAKE = `const { run } = await import(process.argv[1]); await run(['--platforms=local'], process.argv[2]);`;

test('the next making of packages removes what a killed one left, and Ctrl-C leaves nothing', async () => {
  await using home = new TestHome();
  const release = home.file('release');
  mkdirSync(release);
  const make = () => home.spawn([process.execPath, '-e', MAKE, join(CHECKOUT, 'scripts/tasks/package.ts'), release]);
  const contents = expect.configure({ timeout: 120_000 }).poll(() => readdirSync(release), { intervals: [50] });

  const killed = make();
  await contents.toHaveLength(1);
  await killed.signal('SIGKILL');
  const [left] = readdirSync(release);
  expect(left).toMatch(/^\.making-/);

  const next = make();
  await contents.toEqual([expect.not.stringContaining(left)]);
  await next.signal('SIGINT');
  expect(readdirSync(release)).toEqual([]);
});
