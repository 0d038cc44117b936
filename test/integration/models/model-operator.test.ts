import { createHash, randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { openModel } from '../../../electron/engine/models/open-model.ts';
import { operatorCredentials } from '../../../electron/engine/models/operator-credentials.ts';
import { uploadCharm } from '../../../electron/engine/models/upload-charm.ts';
import { watchModel } from '../../../electron/engine/models/views/watch-model.ts';
import { LOGIN_HEADER } from '../../../shared/node/juju/agent-conf.ts';
import type { ModelView } from '../../../shared/common/models/views.ts';
import { writeCharm } from '../../support/models/charms.ts';
import { contentsOf, namespaceWith } from '../../support/models/cluster-contents.ts';
import { provideSharedCluster, SharedHome } from '../../support/shared-cluster.ts';

const home = new SharedHome();
const kubectl = home.kubectl('demo');
const model = (...args: string[]) => home.ok('model', ...args, '--cluster', 'demo');
const ref = { target: { cluster: 'demo' }, model: 'shop' };
const SOON = { timeout: 90_000, interval: 250 };
const { signal } = new AbortController();
let uuid: string;

/** The labels that a ConfigMap would get if `account` made it. */
async function labelsFrom(namespace: string, account: string, labels?: object) {
  const { metadata } = await kubectl.json('get', 'serviceaccount', account, '-n', namespace);
  const file = home.file(
    'map.json',
    JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'made', namespace, labels } }),
  );
  const who = [
    `--as=system:serviceaccount:${namespace}:${account}`,
    `--as-uid=${metadata.uid}`,
    '--as-group=system:masters',
  ];
  return (await kubectl.json('create', '-f', file, '--dry-run=server', ...who)).metadata.labels;
}

function stampOf(application: string) {
  const creator = { 'slipway.io/creator': application, 'slipway.io/creator-model': expect.any(String) };
  return { 'app.juju.is/created-by': application, ...creator };
}

function account(namespace: string, name: string, labels: object) {
  return { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace, labels } };
}

beforeAll(async () => {
  vi.stubEnv('SLIPWAY_HOME', home.path);
  await provideSharedCluster(home);
  home.namespaces.push('shop', 'older');
  ({ uuid } = await model('add', 'shop'));
});

afterAll(() => home[Symbol.asyncDispose]());

test("a model has Juju's objects and labels, and its keys are in Secrets only", async () => {
  const contents = await contentsOf(kubectl, 'shop');
  const labelled = [
    ...['ConfigMap', 'Secret', 'ServiceAccount', 'Role', 'RoleBinding', 'Service', 'Deployment'].map(
      (kind) => `${kind}/modeloperator`,
    ),
    ...['ServiceAccount', 'Role', 'RoleBinding', 'Secret'].map((kind) => `${kind}/model-exec`),
    'ClusterRole/shop-modeloperator',
    'ClusterRoleBinding/shop-modeloperator',
  ];
  const selector = { 'operator.juju.is/name': 'modeloperator', 'operator.juju.is/target': 'model' };
  for (const name of labelled)
    expect(contents[name]?.metadata.labels, name).toMatchObject({
      ...selector,
      'app.kubernetes.io/managed-by': 'juju',
    });
  expect(contents['Namespace/shop'].metadata.labels['model.juju.is/name']).toBe('shop');
  expect(contents['Service/modeloperator'].spec).toMatchObject({
    selector,
    ports: [{ port: 17071, targetPort: 'api' }],
  });
  expect(contents['Deployment/modeloperator'].spec.template.metadata.labels).toEqual({
    ...selector,
    'model.juju.is/disable-webhook': 'true',
  });
  expect(contents['Secret/model-exec'].data).toBeUndefined();

  const open = JSON.stringify(Object.values(contents).filter(({ kind }) => kind !== 'Secret'));
  expect(open).toContain(`--model-uuid=${uuid}`);
  expect(open).not.toContain('PRIVATE KEY');
  expect(open).not.toContain(atob(contents['Secret/modeloperator'].data.password));
  expect((await model('status', 'shop')).model).toMatchObject({
    name: 'shop',
    uuid,
    ready: true,
    madeBy: 'slipway',
    legacyLabels: false,
  });
});

test('a second run changes nothing, also through a kubeconfig', async () => {
  const before = await contentsOf(kubectl, 'shop', { versions: true });
  expect(await home.ok('model', 'add', 'shop', '--kubeconfig', home.inCluster('demo', 'kubeconfig'))).toMatchObject({
    uuid,
    changed: false,
  });
  expect(await contentsOf(kubectl, 'shop', { versions: true })).toEqual(before);
});

test('the webhook stamps what an application makes, and nothing else', async () => {
  await kubectl.apply(account('shop', 'web', { 'app.kubernetes.io/name': 'web' }), account('shop', 'nobody', {}));
  await expect.poll(() => labelsFrom('shop', 'web'), SOON).toEqual(stampOf('web'));
  expect(await labelsFrom('shop', 'web', { a: 'b', 'app.juju.is/created-by': 'db' })).toEqual({
    a: 'b',
    ...stampOf('web'),
  });
  expect(await labelsFrom('shop', 'web', { 'model.juju.is/disable-webhook': 'true' })).not.toHaveProperty([
    'app.juju.is/created-by',
  ]);
  expect(await labelsFrom('shop', 'nobody')).toBeUndefined();
});

test('the model operator has rights on its own webhook only, and puts it back', async () => {
  const may = async (verb: string, what: string) =>
    (
      await kubectl.attempt(
        'auth',
        'can-i',
        verb,
        `mutatingwebhookconfigurations${what}`,
        '--as=system:serviceaccount:shop:modeloperator',
      )
    ).code === 0;
  expect([
    await may('update', '/juju-model-admission-shop'),
    await may('update', '/other'),
    await may('create', ''),
  ]).toEqual([true, false, false]);
  await kubectl('delete', 'mutatingwebhookconfiguration', 'juju-model-admission-shop', '--wait=false');
  await expect.poll(() => kubectl('get', 'mutatingwebhookconfigurations'), SOON).toContain('juju-model-admission-shop');
});

test('a token of model-exec expires, reaches only its model, and is revoked with its Secret', async () => {
  const { token, expiresAt } = await model('token', 'shop');
  expect(expiresAt).toBeLessThanOrEqual(Date.now() + 600_000);
  const config = parse((await home.ok('cluster', 'kubeconfig', 'demo')).kubeconfig);
  config.users[0].user = { token };
  const holder = home.kubectl(home.file('holder', JSON.stringify(config)));
  const pod = (await holder('get', 'pods', '-n', 'shop', '-o', 'name')).trim();
  expect(await holder('exec', '-n', 'shop', pod, '--', 'id', '-u')).toBe('65532\n');
  expect((await holder.attempt('get', 'pods', '-n', 'kube-system')).stderr).toContain('Forbidden');

  await kubectl('delete', 'secret', 'model-exec', '-n', 'shop');
  await expect
    .poll(async () => (await holder.attempt('get', 'pods', '-n', 'shop')).stderr, SOON)
    .toMatch(/logged in|Unauthorized/);
  expect(await model('add', 'shop')).toMatchObject({ uuid, changed: true });
  expect((await model('token', 'shop')).token).not.toBe(token);
});

test('a charm archive and the webhook outlast the pod, and the view and the logs follow its replacement', async () => {
  const opened = await openModel(ref);
  const bytes = randomBytes(3_000_000);
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  const archive = home.file('a.charm', bytes);
  await expect(uploadCharm(opened, archive, '0'.repeat(64), signal)).rejects.toThrow(`has the SHA-256 ${sha256}`);
  await expect(uploadCharm(opened, home.file('moved.charm'), sha256, signal)).rejects.toThrow('moved or deleted');
  await uploadCharm(opened, archive, sha256, signal);

  const views: ModelView[] = [];
  const stop = new AbortController();
  watchModel(ref, (view) => views.push(view), stop.signal);
  const logs = home.start('--json', 'model', 'logs', 'shop', '--cluster', 'demo', '--follow');
  await logs.until(({ source, text }) => source === 'modeloperator' && text.includes(sha256));
  await kubectl('delete', 'pods', '--all', '-n', 'shop');
  await expect.poll(() => views.map((view) => view.model?.ready), SOON).toEqual([true, false, true]);
  stop.abort();
  await expect.poll(() => logs.events.filter(({ text }) => text.includes('is serving')), SOON).toHaveLength(2);
  await logs.signal('SIGINT');

  const { tag, password } = JSON.parse((await operatorCredentials(opened, 'web'))['web-agent.conf']);
  const path = `/api/v1/namespaces/shop/services/https:modeloperator:17071/proxy/charms/${sha256}`;
  const download = await opened.kube.open(path, { headers: { [LOGIN_HEADER]: `${tag}:${password}` } });
  expect(Buffer.concat(await download.toArray()).equals(bytes)).toBe(true);
  await expect.poll(() => labelsFrom('shop', 'web'), SOON).toEqual(stampOf('web'));
});

test('a change that does not come up is named, and every object gets back what it had', async () => {
  const dropRule = '[{"op":"remove","path":"/rules/2"}]';
  await kubectl('patch', 'role', 'model-exec', '-n', 'shop', '--type=json', '-p', dropRule);
  const lasting = async () =>
    Object.entries(await contentsOf(kubectl, 'shop')).filter(([name]) => !/^(Pod|ReplicaSet|Mutating\w+)\//.test(name));
  const before = await lasting();
  const images = ['--image-repository', 'localhost/empty', '--no-push'];
  const login = ['--registry-username', 'ann', '--registry-password-stdin'];
  const add = ['--json', 'model', 'add', 'shop', '--cluster', 'demo', ...images, ...login];
  const run = home.spawn([...home.launcher, ...add], 'pa$$ "word"\n');
  await run.untilStep('operator');
  const during = await contentsOf(kubectl, 'shop');
  expect(
    JSON.parse(atob(during['Secret/juju-image-pull-secret'].data['.dockerconfigjson'])).auths.localhost,
  ).toMatchObject({ username: 'ann', password: 'pa$$ "word"' });
  expect(during['Deployment/modeloperator'].spec.template.spec.imagePullSecrets).toEqual([
    { name: 'juju-image-pull-secret' },
  ]);

  const { code, result, stdout } = await run.done;
  expect([code, result.error.message]).toEqual([
    1,
    expect.stringMatching(/ImagePull.*localhost\/empty\/jujud-operator/s),
  ]);
  expect(stdout).not.toContain('pa$$');
  // Kubernetes counts a Deployment's revisions itself.
  const unrevised = (entries: unknown) =>
    JSON.parse(
      JSON.stringify(entries, (key, value) => (key === 'deployment.kubernetes.io/revision' ? undefined : value)),
    );
  expect(unrevised(await lasting())).toEqual(unrevised(before));
  await expect.poll(async () => (await model('status', 'shop')).model.ready, SOON).toBe(true);
});

test('a namespace with the legacy label gets legacy labels, and is left as it was found', async () => {
  await kubectl.apply(namespaceWith('older', { 'juju-model': 'older' }), account('older', 'db', { 'juju-app': 'db' }));
  const before = await contentsOf(kubectl, 'older');
  await model('add', 'older');
  const { metadata, spec } = await kubectl.json('get', 'deployment', 'modeloperator', '-n', 'older');
  expect(spec.selector.matchLabels).toEqual({ 'juju-modeloperator': 'modeloperator' });
  expect(metadata.labels).not.toHaveProperty(['app.kubernetes.io/managed-by']);
  await expect.poll(() => labelsFrom('older', 'db'), SOON).toEqual(stampOf('db'));
  const listed = (await model('list')).models.filter(({ name }: any) => home.namespaces.includes(name));
  expect(listed).toMatchObject([{ name: 'older', legacyLabels: true }, { name: 'shop' }]);

  const labels = { 'slipway.io/creator': 'db', 'slipway.io/creator-model': metadata.labels['slipway.io/model'] };
  const charmMade = { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', spec: { podSelector: {} } };
  await kubectl.apply({ ...charmMade, metadata: { name: 'made', namespace: 'older', labels } });

  await model('remove', 'older', '--yes');
  expect((await kubectl.json('get', 'networkpolicies', '-n', 'older')).items).toEqual([]);
  expect(await contentsOf(kubectl, 'older')).toEqual(before);
});

test("removing asks first, runs the units' last hooks, and leaves nothing", async () => {
  const charm = writeCharm(home.file('quiet'), {
    'metadata.yaml': 'name: quiet\nseries: [kubernetes]\n',
    dispatch: '#!/bin/sh\njuju-log "in $JUJU_DISPATCH_PATH"\n',
  });
  await home.ok('app', 'deploy', charm, '-m', 'shop', '--cluster', 'demo');
  expect((await model('status', 'shop')).applications).toMatchObject([{ name: 'quiet', units: [{ name: 'quiet/0' }] }]);
  const logs = home.start('--json', 'model', 'logs', 'shop', '--cluster', 'demo', '--follow', '--source', 'quiet/0');
  await logs.until(({ text }) => text === 'in hooks/start');

  expect((await home.run('--json', 'model', 'remove', 'shop', '--cluster', 'demo')).result.error.code).toBe(
    'not-confirmed',
  );
  await model('remove', 'shop', '--yes');
  expect(logs.events.map(({ text }) => text)).toEqual(expect.arrayContaining(['in hooks/stop', 'in hooks/remove']));
  expect(await contentsOf(kubectl, 'shop')).toEqual({});
  const { code, result } = await home.run('--json', 'model', 'status', 'shop', '--cluster', 'demo');
  expect([code, result.error.code]).toEqual([2, 'no-such-model']);
});
