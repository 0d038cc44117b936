// A cloud cluster's folder and backup, made by an earlier release and then operated by this one.
import { existsSync, readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DAEMON_SET, reference, SECRET } from '../../../shared/node/kube/objects.ts';
import { type Guest, startGuest } from '../../support/clouds/guest.ts';
import { leaksOf } from '../../support/clouds/stolen-state.ts';
import { startVcsim, type Vcsim } from '../../support/clouds/vcsim.ts';
import { TestHome } from '../../support/home.ts';
import { startKeyring } from '../../support/keyring.ts';
import { RELEASES, useRelease } from '../../support/release.ts';

describe.for(RELEASES)('made by %s', (release) => {
  const stack = new AsyncDisposableStack();
  let home: TestHome;
  let other: TestHome;
  let vcsim: Vcsim;
  let guest: Guest;
  let keyring: Awaited<ReturnType<typeof startKeyring>>;
  const leaks = (where: TestHome) => leaksOf(where.inCluster('demo'), vcsim.password);

  async function reconcile(where: TestHome) {
    const running = where.start('--json', 'cluster', 'reconcile', 'demo');
    await running.until(({ type, text }) => type === 'note' && text.includes('kubeconfig'));
    return running;
  }

  beforeAll(async () => {
    vcsim = stack.use(await startVcsim());
    [home, other] = [stack.use(new TestHome()), stack.use(new TestHome())];
    keyring = home.afterwards.use(await startKeyring(home.folder));
    guest = stack.use(await startGuest({ home, name: 'demo', onMachine: vcsim.giveAddress }));
    const variables = { ...vcsim.variables, ...guest.variables, CONTROL_PLANE_ENDPOINT_PORT: String(guest.port) };
    const answers = home.file(
      'demo.yaml',
      JSON.stringify({ name: 'demo', platform: 'vsphere', workers: 0, variables }),
    );
    Object.assign(home.env, vcsim.env, keyring.env);
    home.env.SLIPWAY_PASSPHRASE = other.env.SLIPWAY_PASSPHRASE = 'correct horse';
    using _release = useRelease(home, release);
    await home.ok('cluster', 'create', '-f', answers);
    delete home.env.VSPHERE_PASSWORD;
    await home.ok('cluster', 'backup', 'demo', '-o', home.file('old.backup'));
  });
  afterAll(() => stack.disposeAsync());

  test('its first run seals the folder, which gives no credential away even after a kill', async () => {
    expect((await home.ok('cluster', 'list')).clusters).toMatchObject([
      { name: 'demo', state: 'provisioned', cloud: { secrets: 'keychain' } },
    ]);
    // That release kept etcd's key beside its data, which also shows that the search can find a leak.
    if (release === '78f2ab6') expect(await leaks(home)).toEqual(['etcd']);
    await (await reconcile(home)).signal('SIGKILL');
    await expect.poll(() => home.processes().filter((line) => line.includes('etcd')), { timeout: 30_000 }).toEqual([]);
    expect(await leaks(home)).toEqual([]);
  });

  test('with the keychain locked, a wrong password changes nothing, and the right one scales it', async () => {
    const [first] = await vcsim.vms();
    await keyring.lock();
    home.env.VSPHERE_PASSWORD = 'mistyped';
    const refused = await home.run('--json', 'cluster', 'scale', 'demo', '--workers', '1');
    expect(refused.result.error.code).toBe('credentials-refused');

    Object.assign(home.env, vcsim.env);
    // A worker joins only if the cluster's CA has outlived etcd's key.
    const { cluster, notes } = await home.ok('cluster', 'scale', 'demo', '--workers', '1');
    expect([cluster.nodes, notes]).toEqual([1, []]);
    expect(await vcsim.vms()).toEqual([first, expect.objectContaining({ name: expect.stringContaining('md-0') })]);
    expect([await leaks(home), readdirSync(home.env.XDG_RUNTIME_DIR!)]).toEqual([[], []]);
    await home.ok('cluster', 'scale', 'demo', '--workers', '0');
  });

  test('its add-ons stay as they were delivered, until they are added or removed', async () => {
    const kube = await guest.kube();
    const addon = (...words: string[]) => home.ok('addon', ...words, '--cluster', 'demo');
    const daemons = (name: string) => kube.find<any>(reference(DAEMON_SET, name, 'kube-system'));
    const [calico, controller] = [await daemons('calico-node'), await daemons('vsphere-cpi')];
    const inherited = { state: 'ready', inherited: true, hasUpdate: false };
    expect((await addon('list')).addons).toMatchObject([
      { ...inherited, version: 'v3.31.4', hasUpdate: true },
      inherited,
      { ...inherited, version: 'v3.3.1', hasUpdate: true },
      { name: 'metrics', state: 'absent' },
    ]);

    await addon('add', 'cloud-controller');
    await addon('remove', 'storage');
    const { addons } = await addon('list');
    expect(addons.map((one: any) => [one.state, one.inherited])).toEqual([
      ['ready', true],
      ['ready', undefined],
      ['absent', undefined],
      ['absent', undefined],
    ]);
    const { metadata } = await daemons('vsphere-cpi');
    expect(metadata.uid).toBe(controller.metadata.uid);
    expect(new Set(metadata.managedFields.map(({ manager }: any) => manager))).not.toContain('cluster-api');
    expect([await daemons('calico-node'), (await kube.list(SECRET, 'vmware-system-csi')).items]).toEqual([calico, []]);
  });

  test('its backup is restored elsewhere, and deletes it there', async () => {
    await other.ok('cluster', 'restore', home.file('old.backup'), '--secrets', 'ask');
    guest.follow(other);
    Object.assign(other.env, vcsim.env);
    await (await reconcile(other)).signal('SIGINT');
    expect(await leaks(other)).toEqual([]);
    await other.ok('cluster', 'delete', 'demo', '--yes');
    expect([await vcsim.vms(), existsSync(other.inCluster('demo'))]).toEqual([[], false]);
  });
});
