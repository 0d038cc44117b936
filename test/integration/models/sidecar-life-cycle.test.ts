// What the command line does with a sidecar application, from deploy to removal. Each test goes on from the one before.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { agentImage, baseImage, LOCAL_REPOSITORY } from '../../../shared/common/models/agent-image.ts';
import { loadAgentVersion } from '../../support/models/agent-images.ts';
import { writeCharm } from '../../support/models/charms.ts';
import { TestModel } from '../../support/models/model.ts';

const IMAGE = baseImage(LOCAL_REPOSITORY);
const ABSENT = `${LOCAL_REPOSITORY}/absent:1`;
const METADATA = `name: diary
containers: {main: {resource: image}}
peers: {others: {interface: diary}}
storage: {pages: {type: filesystem, location: /pages, minimum-size: 8M}}
resources:
  image: {type: oci-image, upstream-source: "${IMAGE}"}
  motto: {type: file, filename: motto.txt}
`;
/** Writes each hook's name on its volume, which outlives the unit. */
const DIARY = {
  'metadata.yaml': METADATA,
  'config.yaml': 'options:\n  fail-in: {type: string, default: nothing}\n',
  'actions.yaml': 'meddle: {}\n',
  dispatch: `#!/bin/sh
set -e
[ "$JUJU_ACTION_NAME" = meddle ] && exec python3 meddle.py
[ "$JUJU_HOOK_NAME" != "$(config-get fail-in)" ]
echo "$JUJU_HOOK_NAME" >> /pages/hooks
case $JUJU_HOOK_NAME in
config-changed) open-port 80; status-set active "$(cat "$(resource-get motto)")" ;;
esac
`,
  'meddle.py': `import json, os, ssl, urllib.request
account = "/var/run/secrets/kubernetes.io/serviceaccount/"
model = os.environ["JUJU_MODEL_NAME"]
def send(method, path, kind, body):
    headers = {"Authorization": "Bearer " + open(account + "token").read(), "Content-Type": "application/" + kind}
    request = urllib.request.Request("https://kubernetes.default.svc" + path, json.dumps(body).encode(), headers, method=method)
    urllib.request.urlopen(request, context=ssl.create_default_context(cafile=account + "ca.crt"))
send("POST", f"/api/v1/namespaces/{model}/configmaps", "json", {"metadata": {"name": "diary-made"}})
send("PATCH", f"/api/v1/namespaces/{model}/configmaps/users-own", "merge-patch+json", {"data": {"seen": "yes"}})
send("POST", "/apis/rbac.authorization.k8s.io/v1/clusterroles", "json", {"metadata": {"name": model + "-made"}})
`,
};

const model = new TestModel();
const charm = writeCharm(model.home.file('diary'), DIARY);
const motto = (text: string) => ['--resource', `motto=${model.home.file(`${text}.txt`, text)}`];
const inModel = (...args: string[]) => model.home.ok('model', ...args, model.name, '--cluster', 'demo');
const claims = async () => (await model.objectsOf('diary')).filter((name) => name.startsWith('persistentvolumeclaim/'));
const hooksOf = async (unit: string) =>
  (await model.app('exec', unit, '--', 'cat', '/pages/hooks')).stdout.trim().replaceAll('\n', ' ');

beforeAll(() => model.create());
afterAll(() => model[Symbol.asyncDispose]());

test('what cannot run is refused before anything is made, and what cannot start is taken away', async () => {
  const demanding = writeCharm(model.home.file('demanding'), {
    ...DIARY,
    'metadata.yaml': `${METADATA}assumes: [k8s-api >= 9.0]`,
  });
  for (const [args, message] of [
    [[demanding], /assumes k8s-api >= 9.0 \(the cluster runs Kubernetes v1\./],
    [[charm, '--storage', 'pages=marble'], /no StorageClass "marble"/],
    [[charm, '--resource', `motto=${model.home.file('missing.txt')}`], /missing\.txt/],
  ] as const)
    expect((await model.failure(2, 'deploy', ...args)).message).toMatch(message);
  expect((await model.failure(1, 'deploy', charm, '--trust', '--base-image', ABSENT)).message).toMatch(
    /diary\/0 cannot start.*absent:1/,
  );
  expect(await model.objectsOf('diary')).toEqual([]);
  expect((await inModel('status')).relations).toEqual([]);
});

test('a deploy ends with its units active, and the status shows their relation, Service and volumes', async () => {
  const deploy = () => model.app('deploy', charm, '-n', '2', '--storage', 'pages=24M', ...motto('first'));
  const active = { status: 'active', message: 'first' };
  expect((await deploy()).units).toMatchObject([active, active]);
  const { applications, relations } = await inModel('status');
  expect(relations).toMatchObject([{ interface: 'diary', units: ['diary/0', 'diary/1'] }]);
  expect(applications).toMatchObject([
    {
      operator: { ready: true },
      service: { ports: ['80/tcp'] },
      volumes: ['diary/0', 'diary/1'].map((unit) => ({ unit, storage: 'pages', size: '24Mi', bound: true })),
    },
  ]);
  expect((await deploy()).units).toMatchObject([active, active]);
});

test('a unit that goes runs its last hooks, and its volume goes or stays as the user says', async () => {
  expect((await model.failure(2, 'scale', 'diary', '1', '--destroy-storage')).message).toContain(
    'diary-pages-361bfefa-diary-1',
  );
  expect((await model.app('scale', 'diary', '1', '--yes')).units).toMatchObject([{ name: 'diary/0', leader: true }]);
  await model.app('scale', 'diary', '2');
  expect(await hooksOf('diary/1')).toMatch(/others-relation-departed .*stop .*remove .*install /);
  await model.app('scale', 'diary', '1', '--yes', '--destroy-storage');
  expect((await model.objectsOf('diary')).filter((name) => /diary-1$|diary\.unit-1/.test(name))).toEqual([]);
});

test('an upgrade replaces the agent in the pod', async () => {
  await loadAgentVersion(model.home, '9.1.0');
  await model.home.ok('operator', 'upgrade', 'diary', '--to', '9.1.0', '-m', model.name, '--cluster', 'demo');
  expect((await model.status('diary')).agentVersion).toBe('9.1.0');
  expect((await model.get('pod', 'diary-0')).spec.initContainers[0].image).toBe(agentImage(LOCAL_REPOSITORY, '9.1.0'));
});

test('an image that cannot be pulled is named, and a refresh with other resources mends it, on the upgraded agent', async () => {
  expect(await model.failure(1, 'refresh', 'diary', charm, '--resource', `image=${ABSENT}`)).toMatchObject({
    code: 'workload-failed',
    message: expect.stringContaining(ABSENT),
  });
  const { units } = await model.app('refresh', 'diary', charm, '--resource', `image=${IMAGE}`, ...motto('second'));
  expect(units).toMatchObject([{ status: 'active', message: 'second' }]);
  expect(await hooksOf('diary/0')).toMatch(/( stop .*upgrade-charm .*config-changed .*start .*main-pebble-ready.*){2}/);
  expect((await model.status('diary')).agentVersion).toBe('9.1.0');
});

test('a removal leaves only the storage that is kept: not what the charm made, but what it merely changed', async () => {
  await model.kubectl('create', 'configmap', 'users-own', '-n', model.name);
  await model.app('config', 'diary', '--trust', 'fail-in=stop');
  await model.app('run', 'diary/leader', 'meddle');
  expect((await model.failure(1, 'remove', 'diary', '--yes')).remedy).toContain('--force');
  await model.app('remove', 'diary', '--yes', '--force', '--keep-storage');
  expect(await model.objectsOf('diary')).toEqual(['persistentvolumeclaim/diary-pages-361bfefa-diary-0']);
  expect(await model.kubectl('get', 'clusterroles', '-o', 'name')).not.toContain(`${model.name}-made`);
  expect((await model.get('configmap', 'users-own')).data).toEqual({ seen: 'yes' });
  expect((await inModel('status')).relations).toEqual([]);

  await model.app('deploy', charm, ...motto('third'));
  expect(await hooksOf('diary/0')).toMatch(/upgrade-charm .*remove .*install /);
  await model.app('remove', 'diary', '--yes', '--destroy-storage');
  expect(await claims()).toEqual([]);
});
