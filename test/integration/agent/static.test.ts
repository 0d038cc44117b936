import { copyFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { succeeded } from '../../support/command.ts';
import { TestHome } from '../../support/home.ts';

test('jujud runs in a root that has no C library and no shell, and so in any image', async () => {
  await using home = new TestHome();
  copyFileSync(await componentFile('jujud', 'bin/jujud'), home.file('jujud'));
  const alone = ['unshare', '--map-root-user', `--root=${home.file('')}`];
  const { stdout } = succeeded(await home.spawn([...alone, '/jujud', 'help', 'commands']).done);
  expect(stdout).toContain('caas-unit-init');
});
