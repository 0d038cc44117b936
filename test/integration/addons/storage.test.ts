// Each cloud's `storage` add-on against a real API server, which checks every field. No pod runs here.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { allIn } from '../../../electron/engine/addons/addon.ts';
import { deliver, objectsOf } from '../../../electron/engine/addons/deliver.ts';
import { isWorkload } from '../../../electron/engine/addons/health.ts';
import { readInventory } from '../../../electron/engine/addons/inventory.ts';
import { remove } from '../../../electron/engine/addons/remove.ts';
import { planOf } from '../../../electron/engine/platforms/cloud/manifests.ts';
import { platformNamed } from '../../../electron/engine/platforms/index.ts';
import { createCa } from '../../../electron/engine/system/certificates.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { reference, VOLUME_CLAIM } from '../../../shared/node/kube/objects.ts';
import { DEFAULT_CLASS, isDefaultClass, STORAGE_CLASS, VOLUME } from '../../../shared/node/kube/volumes.ts';
import { freePort } from '../../../shared/node/process/ports.ts';
import { startGuestServer } from '../../support/clouds/guest-server.ts';
import { TestHome } from '../../support/home.ts';

const NEVER = new AbortController().signal;
const ACCOUNTS = {
  VSPHERE_SERVER: 'vc.test',
  VSPHERE_DATACENTER: 'DC0',
  VSPHERE_TLS_THUMBPRINT: 'AB'.repeat(32),
  NUTANIX_ENDPOINT: 'prism.test',
  OPENSTACK_AUTH_URL: 'https://lab.test/v3',
  OPENSTACK_USERNAME: 'ada',
  OPENSTACK_PASSWORD: 'secret',
};
const PROXY = 'http://proxy.test:3128';
const OURS = reference(STORAGE_CLASS, 'cloud-disk');
const RELEASE_REGISTRY = /^(registry\.k8s\.io|public\.ecr\.aws|mcr\.microsoft\.com|docker\.io)\/\S+:v?\d+\.\d+\.\d+/;

const stack = new AsyncDisposableStack();
let kube: Kube;
beforeAll(async () => {
  const address = { host: '127.0.0.1', port: await freePort(), etcdPort: await freePort() };
  kube = await startGuestServer(stack.use(new TestHome()).folder, address, await createCa('storage'), stack, NEVER);
});
afterAll(() => stack.disposeAsync());

async function storageOn(id: string, variables = {}, more = {}) {
  const { info, addons } = platformNamed(id);
  const given = { ...info.defaults, name: 'demo', kubernetesVersion: 'v1.34.3', ...more };
  const answers = withDefaults({ ...given, variables: { ...ACCOUNTS, ...variables } }, info);
  const addon = allIn(await addons!(answers)).find(({ name }) => name === 'storage')!;
  const objects: any[] = await objectsOf(addon, answers);
  return { addon, answers, objects, deliver: () => deliver(kube, addon, answers, NEVER) };
}

const defaultClasses = async () =>
  (await kube.list(STORAGE_CLASS)).items.filter(isDefaultClass).map(({ metadata }) => metadata.name);
const removeStorage = async () => remove(kube, 'storage', (await readInventory(kube, 'storage', NEVER))!, NEVER);
const containersIn = (objects: any[]) => objects.flatMap(({ spec }) => spec?.template?.spec.containers ?? []);

test.for(['openstack', 'nutanix', 'vsphere', 'gcp', 'azure', 'aws'])(
  'the driver of %s is accepted, with a default class',
  async (id) => {
    const storage = await storageOn(id, {}, { tags: { team: 'shop' }, proxy: { https: PROXY } });
    const { objects } = storage;
    await storage.deliver();
    const driver = objects.find(({ kind }) => kind === 'CSIDriver');
    expect([await defaultClasses(), await kube.find(OURS)]).toMatchObject([
      ['cloud-disk'],
      { provisioner: driver.metadata.name, volumeBindingMode: 'WaitForFirstConsumer', allowVolumeExpansion: true },
    ]);

    const accounts = objects
      .filter(({ kind }) => kind === 'ServiceAccount')
      .map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);
    for (const { namespace, name } of objects.flatMap(({ subjects }) => subjects ?? []))
      expect(accounts).toContain(`${namespace}/${name}`);
    const controller = objects.find(({ kind }) => kind === 'Deployment').spec;
    expect(controller.replicas).toBe(1);
    expect(JSON.stringify(controller).includes(PROXY)).toBe(['aws', 'azure', 'gcp'].includes(id));
    for (const { key } of controller.template.spec.tolerations)
      expect(key, 'a drained node does not get it back').toMatch(/^node-role\.kubernetes\.io\//);

    const workloads = () => Promise.all(objects.filter(isWorkload).map((object) => kube.find(object)));
    const first = await workloads();
    await storage.deliver();
    expect(await workloads(), 'a second delivery restarts nothing').toEqual(first);

    for (const minor of [30, 32, 36]) {
      const other = await storageOn(id, {}, { kubernetesVersion: `v1.${minor}.0` });
      const images = containersIn(other.objects).map(({ image }) => image);
      for (const image of images) expect(image).toMatch(RELEASE_REGISTRY);
      expect(images.map((image) => image.split(':').at(-1))).toContain(other.addon.version(other.answers));
      const newer =
        minor < 33 ? /VolumeAttributesClass=true|MutableCSINode|nodeAllocatable/ : /VolumeAttributesClass=true/;
      expect(JSON.stringify(other.objects)).not.toMatch(newer);
    }
  },
);

test('the user’s choice of a default class stands', async () => {
  const storage = await storageOn('aws');
  const metadata = { name: 'theirs', annotations: { [DEFAULT_CLASS]: 'true' } };
  const theirs = await kube.create({ ...STORAGE_CLASS, metadata, provisioner: 'example.test/disks' });
  await storage.deliver();
  expect(await defaultClasses()).toEqual(['theirs']);
  await kube.delete(theirs);
  await storage.deliver();
  expect(await defaultClasses()).toEqual(['cloud-disk']);
  await kube.patch(OURS, { metadata: { annotations: { [DEFAULT_CLASS]: 'false' } } });
  await storage.deliver();
  expect(await defaultClasses()).toEqual([]);
});

test('neither a removal nor a change of driver strands a volume', async () => {
  const size = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const claim = reference(VOLUME_CLAIM, 'data', 'default');
  await kube.create({ ...claim, spec: { ...size, storageClassName: 'cloud-disk' } });
  await expect(removeStorage()).rejects.toThrow('claim default/data');

  const csi = { driver: 'ebs.csi.aws.com', volumeHandle: 'vol-1' };
  const spec = { accessModes: size.accessModes, capacity: { storage: '1Gi' }, csi };
  const volume = await kube.create({ ...reference(VOLUME, 'imported'), spec });
  const local = await storageOn('aws', { CLUSTER_STORAGE: 'local-path' });
  await expect(local.deliver()).rejects.toThrow('still has volumes: imported');

  for (const object of [claim, volume]) {
    await kube.patch(object, { metadata: { finalizers: null } });
    await kube.delete(object);
  }
  await local.deliver();
  expect(await defaultClasses()).toEqual(['local-path']);
  await removeStorage();
  expect((await kube.list(STORAGE_CLASS)).items).toEqual([]);
});

test('a driver that the user installed is left alone', async () => {
  const metadata = { name: 'ebs.csi.aws.com', annotations: { 'meta.helm.sh/release-name': 'ebs' } };
  await kube.create({ apiVersion: 'storage.k8s.io/v1', kind: 'CSIDriver', metadata, spec: {} });
  await expect((await storageOn('aws')).deliver()).rejects.toThrow('belongs to the Helm release ebs');
  expect(await kube.find(OURS)).toBeUndefined();
});

test('the review says so where a cluster gets no class', async () => {
  const lacks = async (id: string, variables = {}) => {
    const platform = platformNamed(id);
    return (await planOf(platform, { ...platform.info.defaults, name: 'demo', variables })).mustAdd.join();
  };
  expect(await lacks('ibmcloud')).toContain('no default StorageClass');
  expect(await lacks('aws', { CLUSTER_STORAGE: 'none' })).toContain('no default StorageClass');
  expect([await lacks('aws'), await lacks('ibmcloud', { CLUSTER_STORAGE: 'local-path' })]).toEqual(['', '']);
});
