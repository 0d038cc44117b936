// The add-ons of a cluster on vcsim. Its API server is real, and the test reports their pods as ready.
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Kube } from '../../shared/node/kube/client.ts';
import { CONFIG_MAP, DAEMON_SET, DEPLOYMENT, reference, SECRET, textIn } from '../../shared/node/kube/objects.ts';
import { volumeNamed } from '../support/clouds/cloud-controllers.ts';
import { watchForCanary } from '../support/clouds/canary.ts';
import { startGuest } from '../support/clouds/guest.ts';
import { startRenewable } from '../support/clouds/renewable.ts';
import { startVcsim, type Vcsim } from '../support/clouds/vcsim.ts';
import { succeeded } from '../support/command.ts';
import { TestHome } from '../support/home.ts';

const CONTROLLER = reference(DAEMON_SET, 'vsphere-cpi', 'kube-system');
const DRIVER = reference(DEPLOYMENT, 'vsphere-csi-controller', 'vmware-system-csi');

const stack = new AsyncDisposableStack();
const texts: string[] = [];
let home: TestHome;
let kube: Kube;
let vcsim: Vcsim;
let vcenter: Awaited<ReturnType<typeof startRenewable>>;
let canary: ReturnType<typeof watchForCanary>;

async function run(...words: string[]) {
  const outcome = await home.run('--json', ...words);
  texts.push(outcome.stdout, outcome.stderr);
  return outcome;
}
const ok = async (...words: string[]) => succeeded(await run(...words)).result;
const addon = (...words: string[]) => run('addon', ...words, '--cluster', 'demo');
const listed = async () =>
  succeeded(await addon('list')).result.addons.map(({ name, state, version }: any) => [name, state, version].join(' '));

beforeAll(async () => {
  vcsim = stack.use(await startVcsim());
  vcenter = stack.use(await startRenewable(vcsim.variables.VSPHERE_SERVER));
  home = stack.use(new TestHome());
  canary = stack.use(watchForCanary(vcsim.password));
  const guest = stack.use(await startGuest({ home, name: 'demo', onMachine: vcsim.giveAddress }));
  const variables = {
    ...vcsim.variables,
    ...guest.variables,
    VSPHERE_SERVER: vcenter.server,
    VSPHERE_TLS_THUMBPRINT: await vcenter.renew(),
    CONTROL_PLANE_ENDPOINT_PORT: String(guest.port),
  };
  const answers = { name: 'demo', platform: 'vsphere', workers: 0, addons: [{ name: 'storage' }], variables };
  Object.assign(home.env, vcsim.env);
  await ok('cluster', 'create', '-f', home.file('demo.yaml', JSON.stringify(answers)), '--secrets', 'ask');
  kube = await guest.kube();
});
afterAll(() => stack.disposeAsync());

test('they are listed without the password, and the essential ones stay', async () => {
  delete home.env.VSPHERE_PASSWORD;
  expect(await listed()).toEqual([
    'calico ready v3.31.6',
    'cloud-controller ready v1.34.0',
    'storage ready v3.6.3',
    'metrics absent ',
  ]);
  for (const name of ['calico', 'cloud-controller']) {
    const { code, result } = await addon('remove', name);
    expect([code, result.error.code]).toEqual([2, 'addon-essential']);
  }
  expect((await addon('add', 'storage')).result.error.code).toBe('secrets-needed');
  Object.assign(home.env, vcsim.env);
});

test('new credentials reach the add-ons that hold them, and restart only those', async () => {
  const workloads = [CONTROLLER, DRIVER, reference(DAEMON_SET, 'calico-node', 'kube-system')];
  const generations = () => Promise.all(workloads.map(async (one) => (await kube.find(one))!.metadata.generation));
  const thumbprint = await vcenter.renew();
  expect(await ok('cluster', 'credentials', 'demo', '--set', `VSPHERE_TLS_THUMBPRINT=${thumbprint}`)).toMatchObject({
    addons: ['cloud-controller', 'storage'],
    notes: [],
  });
  const secret = await kube.find(reference(SECRET, 'vsphere-config-secret', 'vmware-system-csi'));
  const config = await kube.find(reference(CONFIG_MAP, 'cloud-config', 'kube-system'));
  for (const text of [textIn(secret, 'csi-vsphere.conf'), textIn(config, 'vsphere.conf')])
    expect(text).toContain(thumbprint);
  expect(await generations()).toEqual([2, 2, 1]);
});

test('the driver goes only once it has no volume', async () => {
  const volume = await kube.create(
    volumeNamed('disk', { csi: { driver: 'csi.vsphere.vmware.com', volumeHandle: '1' } }),
  );
  expect((await addon('remove', 'storage')).result.error.code).toBe('volume-in-use');
  await kube.patch(volume, { metadata: { finalizers: null } });
  await kube.delete(volume);
  succeeded(await addon('remove', 'storage'));
  expect(await kube.find(DRIVER)).toBeUndefined();
  expect((await addon('remove', 'storage')).result.error.code).toBe('addon-not-installed');
});

test('an upgrade brings the controller to the new minor, and what was removed stays away', async () => {
  const theirs = { ...reference(CONFIG_MAP, 'calico-config', 'kube-system'), data: { my: 'own' } };
  await kube.replace(theirs);
  const image = `VSPHERE_TEMPLATE=${vcsim.nextTemplate}`;
  const { notes } = await ok('cluster', 'upgrade', 'demo', '--to', '1.35.0', '--set', image);
  expect(notes).toContainEqual(expect.stringMatching(/calico is left as it is.*calico-config/));
  expect((await kube.find<any>(theirs)).data).toEqual(theirs.data);
  expect(await listed()).toEqual([
    'calico ready v3.31.6',
    'cloud-controller ready v1.35.1',
    'storage absent ',
    'metrics absent ',
  ]);
  expect((await kube.find<any>(CONTROLLER)).spec.template.spec.containers[0].image).toMatch(/:v1\.35\.1$/);
});

test('after a move, one is still added and repaired, and the password was never shown', async () => {
  canary.search(home);
  await ok('cluster', 'move', 'demo', '--to-directory', home.file('moved'), '--yes');
  await kube.delete(CONTROLLER);
  expect((await addon('list')).result.addons[1].problem).toBe('DaemonSet kube-system/vsphere-cpi is missing');
  for (const name of ['cloud-controller', 'storage']) succeeded(await addon('add', name));
  expect(await listed()).toEqual([
    'calico ready v3.31.6',
    'cloud-controller ready v1.35.1',
    'storage ready v3.7.2',
    'metrics absent ',
  ]);
  expect(await canary.findings({ texts })).toEqual([]);
});
