// What a scale down and a removal keep, and what they destroy. Each test goes on from the one before.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { startOperation } from '../../../electron/engine/operations.ts';
import { Kube } from '../../../shared/node/kube/client.ts';
import { CLUSTER_ROLE, reference, SECRET } from '../../../shared/node/kube/objects.ts';
import { recordObject } from '../../../shared/node/juju/records.ts';
import { openApplication } from '../../../electron/engine/models/applications/application.ts';
import { openRemovable, previewApplicationRemoval } from '../../../electron/engine/models/applications/remove.ts';
import { type Model, openModel } from '../../../electron/engine/models/open-model.ts';
import { openRemains } from '../../../electron/engine/models/remains.ts';
import { previewModelRemoval } from '../../../electron/engine/models/remove-model.ts';
import { destroyVolumes } from '../../../electron/engine/models/volumes/destroy.ts';
import { takeBackVolumes } from '../../../electron/engine/models/volumes/take-back.ts';
import { CharmInfo } from '../../../shared/common/models/charm.ts';
import { creatorLabels, CURRENT_LABELS, ownerLabels } from '../../../shared/node/juju/labels.ts';
import { APPLICATION_LABEL } from '../../../shared/common/models/records.ts';
import { namedIn } from '../../../shared/common/models/removal.ts';
import { TestHome } from '../../support/home.ts';
import { namespaceWith } from '../../support/models/cluster-contents.ts';
import { writeCharm } from '../../support/models/charms.ts';
import { TestModel } from '../../support/models/model.ts';
import { applicationRecord, charmInfo } from '../../support/models/workloads.ts';
import { startFaultyRelay, startHttpProxy } from '../../support/relays.ts';

const DB = {
  'metadata.yaml': 'name: db\nstorage: {data: {type: filesystem, location: /data, minimum-size: 8M}}\n',
  'config.yaml': `options:
  admin-password: {type: string, default: hunter2}
  mirror: {type: string, default: "https://ann:sesame@mirror.example.test"}
  motto: {type: string, default: plain}
`,
  dispatch: `#!/bin/sh
if [ "$JUJU_HOOK_NAME" = stop ] && [ -e /data/slow ]; then
  touch /data/stopping
  while [ -e /data/slow ]; do sleep 0.2; done
fi
status-set active
`,
};
const CLAIM = ['db-data-6bf8eff6-db-0', 'db-data-6bf8eff6-db-1'];
const PATIENTLY = { timeout: 120_000, interval: 300 };

const shop = new TestModel();
const { home, kubectl } = shop;
const { signal } = new AbortController();
const charm = writeCharm(home.file('db'), DB);
const kubeconfig = home.inCluster('demo', 'kubeconfig');
const ref = { target: { kubeconfig }, model: shop.name };
const where = ['-m', shop.name, '--cluster', 'demo'];
const group = `${shop.name}.example.test`;
let model: Model;

const onModel = (...args: string[]) => ['model', ...args, shop.name, '--cluster', 'demo'];
const inPod = (pod: string, script: string) =>
  kubectl('exec', '-n', shop.name, pod, '-c', 'charm', '--', 'sh', '-c', script);
const volumes = async () =>
  Object.fromEntries(
    (await home.ok('volume', 'list', ...where)).volumes.map(({ claim, kept }: any) => [claim, kept ? 'kept' : 'used']),
  );

async function refusal(...args: string[]) {
  const { code, result } = await home.run('--json', ...args);
  expect({ code, result }).toMatchObject({ code: 2, result: { ok: false } });
  return result.error;
}

/** With the name and labels that Slipway 0.1 gave it. */
const plainClaim = (name: string, application?: string, storage = 'data') => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: {
    name,
    namespace: shop.name,
    labels: application && {
      ...ownerLabels(model.uuid),
      [APPLICATION_LABEL]: application,
      'storage.juju.is/name': storage,
    },
  },
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '8Mi' } } },
});

const definition = (kind: string, labels: object) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.${group}`, labels },
  spec: {
    group,
    scope: 'Namespaced',
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
});
const definitions = async () =>
  (await kubectl('get', 'crd', '-o', 'name')).match(new RegExp(`\\w+(?=\\.${group})`, 'g'));

const storedRecord = (name: string, more = {}) =>
  applicationRecord(name, CharmInfo.parse(charmInfo({ type: 'stateful' }, { storage: { data: {} } })), more);

beforeAll(async () => {
  vi.stubEnv('SLIPWAY_HOME', home.file('in-process'));
  await shop.create();
  model = await openModel(ref);
  await shop.app('deploy', charm, '-n', '2');
  await inPod('db-0', 'echo first > /data/note');
  await inPod('db-1', 'echo second > /data/note');
});
afterAll(async () => {
  await kubectl.attempt('delete', 'crd', `widgets.${group}`, '--wait=false');
  await shop[Symbol.asyncDispose]();
});

test('options that look secret are masked, but not for --reveal or --json', async () => {
  const shown = async (...more: string[]) => (await home.run('app', 'config', 'db', ...where, ...more)).stdout;
  expect(await shown()).toMatch(/admin-password.*"\*{8}"\n.*ann:\*{8}@mirror.*\n.*"plain"/);
  expect(await shown('--reveal')).toMatch(/hunter2.*\n.*ann:sesame@/);
  expect((await shop.app('config', 'db')).config['admin-password']).toBe('hunter2');
});

test('a scale down keeps the volume, even if the StatefulSet was told to delete it', async () => {
  for (const command of [['app', 'scale', 'db', '1', ...where], ['app', 'remove', 'db', ...where], onModel('remove')])
    expect((await refusal(...command, '--yes', '--keep-storage', '--destroy-storage')).code).toBe('usage');
  const spec = { persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' } };
  await kubectl('patch', '-n', shop.name, 'statefulset/db', '-p', JSON.stringify({ spec }));
  expect((await shop.app('scale', 'db', '1', '--yes')).notes).toEqual([`Kept the volumes ${CLAIM[1]}.`]);
  expect(await volumes()).toEqual({ [CLAIM[0]]: 'used', [CLAIM[1]]: 'kept' });
  expect((await home.run(...onModel('status'))).stdout).toMatch(new RegExp(`${CLAIM[1]} +db/1 .* kept`));
  expect((await refusal('volume', 'remove', CLAIM[0], ...where, '--yes')).code).toBe('volume-in-use');
  expect((await refusal('volume', 'remove', 'modeloperator-charms', ...where, '--yes')).code).toBe('no-such-volume');
  expect((await refusal('volume', 'remove', CLAIM[1], ...where)).code).toBe('not-confirmed');
  await shop.app('scale', 'db', '2');
  expect(await inPod('db-1', 'cat /data/note')).toBe('second\n');
});

test('a scale down spares the volume of a unit that another workstation has brought back', async () => {
  await using other = new TestHome();
  await inPod('db-1', 'touch /data/slow');
  const down = shop.start('scale', 'db', '1', '--destroy-storage', '--yes');
  await expect.poll(() => inPod('db-1', 'ls /data'), PATIENTLY).toContain('stopping');
  const up = other.start('--json', 'app', 'scale', 'db', '2', '-m', shop.name, '--kubeconfig', kubeconfig);
  await up.until(({ step }) => step?.id === 'settle' && step.status === 'running');
  await inPod('db-1', 'rm /data/slow');
  expect((await up.done).result.ok).toBe(true);
  expect((await down.done).result.notes).toEqual([`The volume ${CLAIM[1]} is in use, so it was not destroyed.`]);
  expect((await shop.get('pvc', CLAIM[1])).metadata.deletionTimestamp).toBeUndefined();
});

test('a unit whose volume was already being destroyed gets a new one, and writes to no doomed one', async () => {
  const { record } = await openApplication(ref, 'db', signal);
  const { uid } = (await shop.get('pvc', CLAIM[1])).metadata;
  await kubectl('delete', 'pvc', CLAIM[1], '-n', shop.name, '--wait=false');
  const note = vi.fn();
  await takeBackVolumes(model, record, { ...record, scale: 1 }, { signal, note, waitingFor: () => {} } as any);
  expect(note).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(CLAIM[1]));
  await expect.poll(() => inPod('db-1', 'ls /data'), PATIENTLY).not.toContain('note');
  expect((await shop.get('pvc', CLAIM[1])).metadata.uid).not.toBe(uid);
});

test('a deletion that is overtaken on its way to the server destroys nothing', async () => {
  const record = storedRecord('late');
  const stored = recordObject(shop.name, 'application', record);
  const claim = await model.kube.create(plainClaim('data-late-0', 'late') as any);
  using relay = await startFaultyRelay(model.kube);
  relay.faults.before = async (method) => {
    if (method !== 'DELETE') return;
    await model.kube.create(stored);
    await takeBackVolumes(model, record, undefined, { signal } as any);
  };
  const kube = new Kube({ server: `http://${relay.address}`, requestOptions: () => Promise.resolve({}) });
  const outcome = await destroyVolumes({ ...model, kube }, 'late', () => true, signal);
  expect(outcome).toMatchObject({ destroyed: [], spared: [{ claim: 'data-late-0' }] });
  expect((await model.kube.find(claim))?.metadata).not.toHaveProperty('deletionTimestamp');

  // Nor does an answer hold for a later application of the name, or for a model that has gained one.
  const named = namedIn(await previewApplicationRemoval(await openRemovable(ref, 'late', signal), signal), true);
  const remains = await openRemains(ref);
  const wholeModel = namedIn(await previewModelRemoval(remains, signal), true);
  await model.kube.delete(stored);
  await model.kube.create(stored);
  await expect(startOperation({ operation: 'remove-app', ref, application: 'late', named })).rejects.toMatchObject({
    code: 'changed-meanwhile',
  });
  const run = await startOperation({ operation: 'remove-model', ref, named: wholeModel });
  expect((await run.finished).failure).toMatchObject({ code: 'changed-meanwhile' });

  await model.kube.delete(stored);
  await home.ok('volume', 'remove', 'data-late-0', ...where, '--yes');
  expect(await volumes()).toEqual({ [CLAIM[0]]: 'used', [CLAIM[1]]: 'used' });
});

test("a removal keeps the volumes and the user's objects, over few connections, and so does a second one", async () => {
  const made = creatorLabels(model.uuid, 'db');
  await kubectl.apply(definition('Widget', made), definition('Gadget', made));
  await kubectl('wait', '--for=condition=Established', `crd/widgets.${group}`, `crd/gadgets.${group}`);
  await kubectl.apply(
    { apiVersion: `${group}/v1`, kind: 'Widget', metadata: { name: 'mine', namespace: 'default' } },
    { apiVersion: `${group}/v1`, kind: 'Gadget', metadata: { name: 'its', namespace: shop.name, labels: made } },
  );
  const spec = { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } };
  await kubectl('patch', '-n', shop.name, 'statefulset/db', '-p', JSON.stringify({ spec }));
  await Promise.all(
    Array.from({ length: 750 }, (_, index) => {
      const { metadata } = reference(SECRET, `db.filler-${index}`, shop.name);
      return model.kube.create({ ...SECRET, metadata: { ...metadata, labels: { [APPLICATION_LABEL]: 'db' } } });
    }),
  );

  const { message } = await refusal('app', 'remove', 'db', ...where, '--destroy-storage');
  expect(message).toMatch(
    new RegExp(
      `destroyed.*\n +${CLAIM[0]}.*\n +${CLAIM[1]}.*\n.*deleted:\n.*gadgets.*\n.*stay:\n.*widgets.*default/mine`,
    ),
  );

  using proxy = await startHttpProxy(model.server);
  const proxied = parse(readFileSync(kubeconfig, 'utf8'));
  proxied.clusters[0].cluster['proxy-url'] = `http://ann:p%40ss@${proxy.address}`;
  const throughProxy = ['--kubeconfig', home.file('proxied', JSON.stringify(proxied))];
  await home.ok('app', 'remove', 'db', '--yes', '-m', shop.name, ...throughProxy);
  expect(proxy.asked.length).toBeLessThan(80);
  expect((await shop.objectsOf('db')).filter((name) => /\/db\b/.test(name))).toEqual(
    CLAIM.map((claim) => `persistentvolumeclaim/${claim}`),
  );
  expect(await definitions()).toEqual(['widgets']);
  expect(await kubectl('get', `widgets.${group}`, '-n', 'default', '-o', 'name')).toContain('mine');

  for (const more of [[], ['--destroy-storage']])
    expect(await refusal('app', 'remove', 'db', ...where, '--yes', ...more)).toMatchObject({
      code: 'no-such-application',
      remedy: expect.stringContaining(CLAIM[0]),
    });
  expect((await home.run(...onModel('status'))).stdout).toMatch(new RegExp(`${CLAIM[0]} +db/0 .* kept`));
  expect((await home.run('__complete', '--', 'volume', 'remove', '-m', shop.name, 'db')).stdout).toContain(CLAIM[0]);
});

test('an older operator, which would delete a CRD with all its objects, is not asked to', async () => {
  const labels = { ...ownerLabels(model.uuid), [APPLICATION_LABEL]: 'aged' };
  const selector = CURRENT_LABELS.operator('aged');
  const containers = [{ name: 'juju-operator', image: 'localhost/slipway/jujud-operator:0.1.0' }];
  await kubectl.apply(
    definition('Widget', labels),
    recordObject(shop.name, 'application', storedRecord('aged', { trust: true })),
    {
      apiVersion: 'apps/v1',
      kind: 'StatefulSet',
      metadata: { name: 'aged-operator', namespace: shop.name, labels: { ...labels, ...selector } },
      spec: {
        replicas: 0,
        selector: { matchLabels: selector },
        template: { metadata: { labels: selector }, spec: { containers } },
      },
    },
  );
  expect((await shop.start('remove', 'aged', '--yes').done).result.error.code).toBe('operator-too-old');
  await shop.app('remove', 'aged', '--yes', '--force');
  expect(await shop.objectsOf('aged')).toEqual([]);
  expect(await definitions()).toEqual(['widgets']);
});

test("claims with their older names stay in use, and never become another application's", async () => {
  // Both are `data-old-db-N`: the storage `data` of `old-db`, and the storage `data-old` of `db`.
  await kubectl.apply(plainClaim('data-old-db-0', 'old-db'), plainClaim('data-old-db-2', 'db', 'data-old'));
  expect((await refusal('app', 'deploy', charm, 'old-db', '-n', '3', ...where)).message).toContain('data-old-db-2');
  await shop.app('deploy', charm, 'old-db');
  await inPod('old-db-0', 'echo old > /data/note');
  expect((await refusal('app', 'scale', 'old-db', '3', ...where)).code).toBe('name-clash');
  expect((await refusal('app', 'deploy', charm, 'old-db-endpoints', ...where)).code).toBe('name-clash');
  await shop.app('refresh', 'old-db', writeCharm(home.file('next'), { ...DB, version: '2' }), '--config', 'motto=new');
  expect(await inPod('old-db-0', 'cat /data/note')).toBe('old\n');
  expect(await volumes()).toEqual({
    [CLAIM[0]]: 'kept',
    [CLAIM[1]]: 'kept',
    'data-old-db-0': 'used',
    'data-old-db-2': 'kept',
  });
});

test("a pod spec's cluster role is not taken for what is left of another model", async () => {
  const labels = { ...ownerLabels(model.uuid), [APPLICATION_LABEL]: 'b-modeloperator' };
  await kubectl.apply({ ...CLUSTER_ROLE, metadata: { name: `${shop.name}-b-modeloperator`, labels } });
  await expect(openRemains({ ...ref, model: `${shop.name}-b` })).rejects.toMatchObject({ code: 'no-such-model' });
});

test('a model with volumes goes only once the user has chosen, and a later one gets those that were kept', async () => {
  const { code, message } = await refusal(...onModel('remove'), '--yes');
  expect(code).toBe('storage-choice-needed');
  expect(message.match(/(?<=\n +)\S+/g).toSorted()).toEqual(['data-old-db-0', 'data-old-db-2', ...CLAIM]);

  const { namespace, notes } = await home.ok(...onModel('remove'), '--yes', '--keep-storage');
  expect([namespace, notes]).toEqual([
    'kept',
    expect.arrayContaining([expect.stringContaining(`${shop.name} is left`)]),
  ]);
  expect((await shop.get('pods,secrets,services,statefulsets,deployments')).items).toEqual([]);
  expect((await shop.get('pvc')).items).toHaveLength(4);
  await home.ok('volume', 'remove', CLAIM[1], ...where, '--yes');
  expect(await volumes()).toEqual({ [CLAIM[0]]: 'kept', 'data-old-db-0': 'kept', 'data-old-db-2': 'kept' });

  await home.ok(...onModel('add'));
  await shop.app('deploy', charm);
  expect(await inPod('db-0', 'cat /data/note')).toBe('first\n');
});

test('a namespace goes only with what the question named', async () => {
  await kubectl('create', 'configmap', 'early', '-n', shop.name);
  const remains = await openRemains(ref);
  const preview = await previewModelRemoval(remains, signal);
  expect(preview.namespace?.others).toMatchObject([{ label: 'ConfigMap "early"' }]);

  await kubectl.apply(plainClaim('late'));
  const { status, notes } = await (
    await startOperation({ operation: 'remove-model', ref, named: namedIn(preview, true), force: true })
  ).finished;
  expect([status, notes]).toEqual([
    'succeeded',
    expect.arrayContaining([expect.stringContaining('PersistentVolumeClaim "late"')]),
  ]);
  expect(await kubectl('get', 'pvc', '-n', shop.name, '-o', 'name')).toBe('persistentvolumeclaim/late\n');

  expect((await refusal(...onModel('remove'), '--yes')).message).toContain('late (8Mi, of no application)');
  expect((await refusal(...onModel('remove'), '--destroy-storage')).message).toContain('ConfigMap "early"');
  expect((await home.ok(...onModel('remove'), '--destroy-storage', '--yes')).namespace).toBe('deleted');
  expect(await kubectl('get', 'namespaces', '-o', 'name')).not.toContain(shop.name);
  expect(await definitions()).toEqual(['widgets']);
});

test('in a namespace of your own, kept volumes still tell whose they are', async () => {
  await kubectl.apply(namespaceWith(shop.name, { 'model.juju.is/name': shop.name }));
  await kubectl.apply(plainClaim('db-data', 'db'), plainClaim('yours'));
  expect((await openRemains(ref)).uuid).toBe(model.uuid);
  expect(await volumes()).toEqual({ 'db-data': 'kept' });
  expect((await home.ok(...onModel('remove'), '--destroy-storage', '--yes')).namespace).toBe('kept');
  expect(await kubectl('get', 'pvc', '-n', shop.name, '-o', 'name')).toBe('persistentvolumeclaim/yours\n');
});
