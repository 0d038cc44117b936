// Upstream's manifests against a real API server, which checks every field. No pod runs here.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { allIn } from '../../../electron/engine/addons/addon.ts';
import { deliver } from '../../../electron/engine/addons/deliver.ts';
import { isWorkload } from '../../../electron/engine/addons/health.ts';
import { readInventory } from '../../../electron/engine/addons/inventory.ts';
import { platformNamed, PLATFORMS } from '../../../electron/engine/platforms/index.ts';
import { createCa } from '../../../electron/engine/system/certificates.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { identityOf } from '../../../shared/node/kube/objects.ts';
import { freePort } from '../../../shared/node/process/ports.ts';
import { ADDON_VARIABLES } from '../../support/clouds/delivered.ts';
import { startGuestServer } from '../../support/clouds/guest-server.ts';
import { TestHome } from '../../support/home.ts';

const NEVER = new AbortController().signal;

const stack = new AsyncDisposableStack();
let kube: Kube;
beforeAll(async () => {
  const address = { host: '127.0.0.1', port: await freePort(), etcdPort: await freePort() };
  kube = await startGuestServer(stack.use(new TestHome()).folder, address, await createCa('addons'), stack, NEVER);
});
afterAll(() => stack.disposeAsync());

const clouds = PLATFORMS.filter(({ templates }) => templates).map(({ info }) => info.id);

test.for(clouds)('the add-ons of %s are accepted, at their own versions, in place of the last cloud’s', async (id) => {
  const { info, addons } = platformNamed(id);
  const answers = withDefaults({ ...info.defaults, name: 'demo', variables: ADDON_VARIABLES[id] ?? {} }, info);
  const { defaults } = await addons!(answers);
  expect(defaults.map(({ name }) => name).slice(0, 2)).toEqual(['calico', 'cloud-controller']);
  // Calico's CRDs take seconds, and Azure changes the most in it.
  for (const addon of defaults.slice(id === 'azure' ? 0 : 1, 2)) {
    const before = await readInventory(kube, addon.name, NEVER);
    await deliver(kube, addon, answers, NEVER);
    const { objects } = (await readInventory(kube, addon.name, NEVER))!;

    const workload = await kube.find<any>(addon.inherited!.workload);
    const { image } = workload.spec.template.spec.containers.find((one: any) =>
      one.image.includes(addon.inherited!.image),
    );
    expect(image.split(':').at(-1)).toBe(addon.version(answers));
    const names = objects.map(identityOf);
    const dropped = before?.objects.filter((object) => !names.includes(identityOf(object))) ?? [];
    expect((await Promise.all(dropped.map((object) => kube.find(object)))).filter(Boolean)).toEqual([]);

    const workloads = () => Promise.all(objects.filter(isWorkload).map((object) => kube.find(object)));
    const first = await workloads();
    await deliver(kube, addon, answers, NEVER);
    expect(await workloads(), 'a second delivery restarts nothing').toEqual(first);
  }
});

test.for(['flannel', 'metrics'])('%s is accepted', async (name) => {
  const { info, addons } = platformNamed('azure');
  const answers = withDefaults({ ...info.defaults, name: 'demo', variables: { POD_NETWORK: 'flannel' } }, info);
  const addon = allIn(await addons!(answers)).find((one) => one.name === name)!;
  await deliver(kube, addon, answers, NEVER);
  expect(await readInventory(kube, name, NEVER)).toMatchObject({ version: addon.version(answers) });
});
