// A template that puts the password outside a Secret. integration/releases/cloud.test.ts has the usual cluster.
import { expect, test } from 'vitest';
import { startVsphereSite } from '../support/clouds/movable-cluster.ts';
import { leaksOf } from '../support/clouds/stolen-state.ts';
import { TestHome } from '../support/home.ts';
import { startKeyring } from '../support/keyring.ts';

const CARELESS = `
---
apiVersion: v1
kind: ConfigMap
metadata: {name: careless}
data:
  password: \${VSPHERE_PASSWORD}
`;

test('all of its etcd is sealed, and a backup opens it where the keychain is lost', async () => {
  await using home = new TestHome();
  await using other = new TestHome();
  const keyring = home.afterwards.use(await startKeyring(home.folder));
  const { vcsim, guest, classAnswersFile } = await startVsphereSite(home);
  Object.assign(home.env, keyring.env);
  home.env.SLIPWAY_PASSPHRASE = other.env.SLIPWAY_PASSPHRASE = 'correct horse';
  await home.ok('cluster', 'create', '-f', classAnswersFile(CARELESS));
  expect(await leaksOf(home.inCluster('demo'), vcsim.password)).toEqual([]);
  await home.ok('cluster', 'backup', 'demo', '-o', home.file('backup'));

  await keyring.lock();
  const locked = await home.run('--json', 'cluster', 'scale', 'demo', '--workers', '1');
  expect(locked.result.error).toMatchObject({ code: 'no-keychain', remedy: expect.stringContaining('backup') });

  await other.ok('cluster', 'restore', home.file('backup'));
  guest.follow(other);
  await other.ok('cluster', 'delete', 'demo', '--yes');
  expect(await vcsim.vms()).toEqual([]);
});
