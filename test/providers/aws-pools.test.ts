// Pools that span zones, as upstream's provider asks moto for their machines.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createCa } from '../../electron/engine/system/certificates.ts';
import { startGuest } from '../support/clouds/guest.ts';
import { IMAGES, REGION, startMoto } from '../support/clouds/moto.ts';
import { TestHome } from '../support/home.ts';

test('a pool is spread over zones, and stays so through a scale and an upgrade', { timeout: 1_200_000 }, async () => {
  await using moto = await startMoto();
  await using home = new TestHome();
  await using guest = await startGuest({ home, name: 'demo', ...moto.balancer });
  for (const name of Object.keys(home.env)) if (name.startsWith('AWS_')) delete home.env[name];
  Object.assign(home.env, moto.env, guest.variables, { HOME: home.file(''), SLIPWAY_KEYCHAIN: 'off' });
  const zonesOf = async (pool: string) =>
    (await home.ok('cluster', 'machines', 'demo')).machines
      .flatMap((one) => (one.pool === pool ? one.zone.replace(REGION, '') : []))
      .sort();
  const patched = async () =>
    (await moto.inventory()).instances
      .filter(({ Tags }) => Tags!.some(({ Key }) => Key === 'patched'))
      .map(({ Placement, ImageId }) => `${Placement!.AvailabilityZone!.replace(REGION, '')} ${ImageId}`)
      .sort();

  const authority = home.file('ca.pem', (await createCa('ours')).cert);
  const patch = { spec: { template: { spec: { additionalTags: { patched: 'yes' } } } } };
  await home.ok(
    ...['cluster', 'create', 'demo', '--platform=aws', '--set=kubernetesVersion=v1.34.3', '--repair=aws-iam'],
    ...['--pool=web,size=3', `--pool=batch,size=0,zone=${REGION}b`, `--authority=${authority}`],
    `--patch=AWSMachineTemplate/demo-web=${JSON.stringify(patch)}`,
  );
  expect(await zonesOf('web')).toEqual(['a', 'b', 'c']);
  rmSync(authority);

  const unnamed = await home.run('cluster', 'scale', 'demo', '--workers=1', '--yes');
  expect([unnamed.code, unnamed.stderr]).toEqual([2, expect.stringContaining('workers are: batch, web.')]);
  await home.ok('cluster', 'scale', 'demo', '--pool=web', '--workers=2', '--yes');
  expect(await zonesOf('web')).toEqual(['a', 'b']);
  const [{ machines }] = (await home.ok('cluster', 'list')).clusters;
  expect(machines.pools.map(({ size }) => size)).toEqual([2, 0]);

  const image = IMAGES.older.ami_id;
  await home.ok('cluster', 'upgrade', 'demo', '--to=1.35.0', `--set=AWS_AMI_ID=${image}`);
  expect(await patched()).toEqual([`a ${image}`, `b ${image}`]);
  await home.ok('cluster', 'delete', 'demo', '--yes');
  expect((await moto.inventory()).instances).toEqual([]);
});
