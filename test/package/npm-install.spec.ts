import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { cacheFolder } from '../../electron/components/cache.ts';
import { succeeded } from '../support/command.ts';
import { CHECKOUT, TestHome } from '../support/home.ts';

// For a git URL npm packs a clone in the same way. The rest of that install needs a registry.
test('what npm packs sets itself up from inside node_modules', async () => {
  test.setTimeout(600_000);
  await using home = new TestHome();
  const installed = home.file('node_modules/slipway');
  mkdirSync(installed, { recursive: true });
  const pack = ['npm', 'pack', CHECKOUT, '--ignore-scripts=false', `--pack-destination=${installed}`];
  succeeded(await home.spawn(pack).done);
  const [tarball] = readdirSync(installed).map((name) => join(installed, name));
  succeeded(await home.spawn(['tar', '-xzf', tarball, '-C', installed, '--strip-components=1']).done);
  const id = succeeded(await home.spawn(['cat', join(installed, '.packed/id')]).done).stdout;
  home.afterwards.defer(() => rmSync(join(cacheFolder(), 'checkouts', id), { recursive: true, force: true }));

  home.env.npm_config_offline = 'true';
  home.launcher = [join(installed, 'scripts/slipway')];
  expect(await home.ok('cluster', 'list')).toMatchObject({ clusters: [] });
  expect((await home.run('cluster', 'create', 'demo', '--dry-run')).stdout).toContain('kind: Cluster');
  expect(readdirSync(installed)).not.toContain('.slipway');
});
