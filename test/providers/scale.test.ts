import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { cacheFolder } from '../../electron/engine/components/cache.ts';
import { componentFolder } from '../../electron/engine/components/index.ts';
import { NODE } from '../../shared/node/kube/objects.ts';
import { succeeded } from '../support/command.ts';
import { startVsphereSite } from '../support/clouds/movable-cluster.ts';
import { TestHome } from '../support/home.ts';

/** The same cache, but for one component. Go's own caches are whole, so building it needs no network. */
function cacheWithout(missing: string, folder: string) {
  mkdirSync(join(folder, 'components'), { recursive: true });
  symlinkSync(join(cacheFolder(), 'tools'), join(folder, 'tools'));
  for (const name of readdirSync(dirname(missing)))
    if (name !== basename(missing)) symlinkSync(join(dirname(missing), name), join(folder, 'components', name));
  return folder;
}

test(
  'create builds its provider, makes three control planes, and scales to no worker',
  { timeout: 1_200_000 },
  async () => {
    await using home = new TestHome();
    const { vcsim, guest, answersFile } = await startVsphereSite(home);
    home.env.SLIPWAY_CACHE = cacheWithout(componentFolder('vsphere'), home.file('cache'));
    async function machines() {
      const vms = (await vcsim.vms()).map(({ name }) => name).sort();
      const nodes = (await (await guest.kube()).list(NODE)).items.map(({ metadata }) => metadata.name);
      expect(nodes.sort()).toEqual(vms);
      const workers = vms.filter((name) => name.includes('-md-0-'));
      return { workers, controlPlanes: vms.filter((name) => !workers.includes(name)) };
    }

    const file = answersFile({ controlPlanes: 3, workers: 2 });
    const { stdout } = succeeded(await home.run('--json', 'cluster', 'create', '-f', file));
    expect(stdout).toMatch(/vsphere v[\d.]+ to be built \(1 of 1\)/);
    const { controlPlanes, workers } = await machines();
    expect([controlPlanes.length, workers.length]).toEqual([3, 2]);

    await home.ok('cluster', 'scale', 'demo', '--workers', '1', '--yes');
    expect(await machines()).toEqual({ controlPlanes, workers: [expect.toBeOneOf(workers)] });
    await home.ok('cluster', 'scale', 'demo', '--workers', '0', '--yes');
    expect(await machines()).toEqual({ controlPlanes, workers: [] });

    await home.ok('cluster', 'delete', 'demo', '--yes');
    expect(await vcsim.vms()).toEqual([]);
  },
);
