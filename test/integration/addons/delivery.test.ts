// The life of an add-on whose pods really run, on the shared local cluster.
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Addon } from '../../../electron/engine/addons/addon.ts';
import { deliver } from '../../../electron/engine/addons/deliver.ts';
import { readInventory } from '../../../electron/engine/addons/inventory.ts';
import { observeAddon, readObserved } from '../../../electron/engine/addons/observe.ts';
import { local } from '../../../electron/engine/platforms/local/index.ts';
import { STORAGE_PROVISIONER } from '../../../electron/engine/platforms/local/supervisor-plan.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { connectWithKubeconfig } from '../../../shared/node/kube/load-kubeconfig.ts';
import {
  CONFIG_MAP,
  DEPLOYMENT,
  NAMESPACE,
  reference,
  SECRET,
  secretData,
  VOLUME_CLAIM,
} from '../../../shared/node/kube/objects.ts';
import { VOLUME } from '../../../shared/node/kube/volumes.ts';
import { toolboxPod } from '../../support/pods.ts';
import { provideSharedCluster, SharedHome } from '../../support/shared-cluster.ts';

const NEVER = new AbortController().signal;
const PATIENT = { timeout: 120_000, interval: 300 };
const NAME = 'greeter';
const answers = { ...local.info.defaults, name: 'demo' };
const inside = (kind: any, name: string) => reference(kind, name, NAME) as any;
const CLASS = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', metadata: { name: NAME } };

let home: SharedHome;
let kube: Kube;
beforeAll(async () => {
  home = new SharedHome();
  home.namespaces.push(NAME);
  await provideSharedCluster(home);
  kube = await connectWithKubeconfig(home.inCluster('demo', 'kubeconfig'));
});
afterAll(() => home[Symbol.asyncDispose]());

function greeter(version: string, word: string, more: object[] = [], script = 'echo $WORD; exec sleep 9999'): Addon {
  const { metadata, spec } = toolboxPod(NAME, script, { envFrom: [{ secretRef: { name: NAME } }] });
  const template = { metadata: { labels: metadata.labels }, spec };
  const objects = [
    { ...inside(DEPLOYMENT, NAME), spec: { selector: { matchLabels: metadata.labels }, template } },
    { ...inside(SECRET, NAME), data: secretData({ WORD: word }) },
    reference(NAMESPACE, NAME),
    ...more,
  ];
  return { name: NAME, title: NAME, summary: '', version: () => version, objects: async () => objects };
}

const observed = async () => observeAddon({ name: NAME }, await readObserved(kube, NEVER));
const addon = (...words: string[]) => home.run('--json', 'addon', ...words, '--cluster', 'demo');

test('another owner’s object is a refusal, and nothing is written', async () => {
  const theirs = reference(CONFIG_MAP, 'greeter-theirs', 'default');
  await kube.create({
    ...theirs,
    metadata: { ...theirs.metadata, annotations: { 'meta.helm.sh/release-name': 'shop' } },
  });
  await expect(deliver(kube, greeter('v1', 'hello', [theirs]), answers, NEVER)).rejects.toMatchObject({
    code: 'not-ours',
    message: expect.stringMatching(/default\/greeter-theirs.*Helm release shop/),
  });
  expect([await observed(), await kube.find(reference(NAMESPACE, NAME))]).toEqual([{ state: 'absent' }, undefined]);
  await kube.delete(theirs);
});

test('a pod that cannot start is named, and an update mends it, prunes, and makes again what cannot change', async () => {
  const old = [inside(CONFIG_MAP, 'old'), { ...CLASS, provisioner: 'example.test/old' }];
  const broken = greeter('v1', 'hello', old);
  ((await broken.objects(answers))[0] as any).spec.template.spec.nodeSelector = { no: 'such-node' };
  await deliver(kube, broken, answers, NEVER);
  await expect.poll(observed, PATIENT).toMatchObject({
    state: 'not-ready',
    problem: expect.stringMatching(/greeter has 0 of 1 pods ready: .*node affinity/),
  });

  await deliver(kube, greeter('v2', 'hello', [{ ...CLASS, provisioner: STORAGE_PROVISIONER }]), answers, NEVER);
  await expect.poll(observed, PATIENT).toEqual({ state: 'ready', version: 'v2' });
  expect([await kube.find(old[0]), await kube.find(CLASS)]).toMatchObject([
    undefined,
    { provisioner: STORAGE_PROVISIONER },
  ]);
});

test('a new secret reaches its pods', async () => {
  await deliver(kube, greeter('v2', 'goodbye', [{ ...CLASS, provisioner: STORAGE_PROVISIONER }]), answers, NEVER);
  const logs = async () => (await home.kubectl('demo').attempt('logs', '-n', NAME, '-l', `app=${NAME}`)).stdout;
  await expect.poll(logs, PATIENT).toContain('goodbye');
});

test('`addon remove` is refused while it has a volume, and then leaves the namespace with what is in it', async () => {
  const size = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } };
  const claim = await kube.create({ ...inside(VOLUME_CLAIM, 'data'), spec: { ...size, storageClassName: NAME } });
  const volumes = async () =>
    (await kube.list<any>(VOLUME)).items.filter(({ spec }) => spec.claimRef?.namespace === NAME);
  await expect.poll(volumes, PATIENT).toHaveLength(1);
  expect((await addon('remove', NAME)).result.error).toMatchObject({
    code: 'volume-in-use',
    message: expect.stringContaining('greeter/data'),
  });
  expect((await addon('list')).result.addons).toContainEqual(expect.objectContaining({ name: NAME, version: 'v2' }));

  // The node's own class has the same provisioner, and other files' volumes come from it.
  await deliver(kube, greeter('v3', 'goodbye'), answers, NEVER);
  expect((await addon('remove', NAME)).result).toMatchObject({
    ok: true,
    notes: [expect.stringContaining('Namespace greeter')],
  });
  const left = await Promise.all([inside(DEPLOYMENT, NAME), inside(SECRET, NAME), claim].map((one) => kube.find(one)));
  expect(left.map((one) => one?.kind)).toEqual([undefined, undefined, VOLUME_CLAIM.kind]);
  expect(await readInventory(kube, NAME, NEVER)).toBeUndefined();
});

test('a name that is no add-on is bad input', async () => {
  for (const verb of ['add', 'remove']) {
    const { code, result } = await addon(verb, '../secrets');
    expect([code, result.error.code]).toEqual([2, 'no-such-addon']);
  }
});
