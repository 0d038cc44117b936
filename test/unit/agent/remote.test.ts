import { expect, test } from 'vitest';
import { startDetector, unitPods } from '../../../agent/remote/container-starts.ts';
import { ContainerNotRunning, isContainerGone, retrying, wasKilled } from '../../../agent/remote/retry.ts';
import { KubeError } from '../../../shared/node/kube/client.ts';
import { CopyError } from '../../../shared/node/kube/pods/copy.ts';
import { repositoryUrl } from '../../../electron/engine/settings/image-repository.ts';

const never = new AbortController().signal;

function pod({ uid = 'a', unit = 'web/0', running = 'juju-pod-init', restartCount = 0, ...metadata }: any = {}): any {
  const statusOf = (name: string) => ({ name, restartCount, state: name === running ? { running: {} } : {} });
  return {
    metadata: { name: 'web-0', uid, annotations: { 'unit.juju.is/id': unit }, ...metadata },
    spec: { containers: [{ name: 'main' }, { name: 'sidecar' }] },
    status: {
      phase: running === 'juju-pod-init' ? 'Pending' : 'Running',
      initContainerStatuses: [statusOf('juju-pod-init')],
      containerStatuses: [statusOf('main'), statusOf('sidecar')],
    },
  };
}

test('each start is noticed once: at first sight, after a restart and in a replaced pod', () => {
  const notice = startDetector();
  const started = (options?: object) => notice(unitPods([pod(options)], 'web')).map(({ container }) => container);
  expect(started()).toEqual(['juju-pod-init']);
  expect(started()).toEqual([]);
  expect(started({ restartCount: 1 })).toEqual(['juju-pod-init']);
  expect(started({ restartCount: 1, uid: 'b' })).toEqual(['juju-pod-init']);
  expect(started({ running: 'sidecar' })).toEqual([]);
  expect(started({ running: 'main' })).toEqual(['main']);
});

test("only live pods of the application's units count, newest first, in either scheme", () => {
  const pods = [
    pod({ uid: 'old', creationTimestamp: '2026-01-01T00:00:00Z' }),
    pod({ uid: 'legacy', creationTimestamp: '2026-01-02T00:00:00Z', annotations: { 'juju.io/unit': 'web/0' } }),
    pod({ annotations: {} }),
    pod({ unit: 'db/0' }),
    pod({ unit: 'web/../0' }),
    pod({ deletionTimestamp: '2026-01-03T00:00:00Z' }),
  ];
  expect(unitPods(pods, 'web').map((each) => each.pod.metadata.uid)).toEqual(['legacy', 'old']);
});

async function attemptsMade(error: Error, retryPolicy: object = { retries: 4, minTimeout: 0 }) {
  let made = 0;
  const fail = () => (made++, Promise.reject(error));
  await expect(retrying({ log() {}, retryPolicy }, 'web/0', fail, wasKilled, never)).rejects.toBe(error);
  return made;
}

test('a copy is repeated only after exit status 137, and within both limits', async () => {
  expect(await attemptsMade(new CopyError(137, 'killed'))).toBe(5);
  expect(await attemptsMade(new CopyError(1, 'full'))).toBe(1);
  expect(await attemptsMade(new CopyError(137, 'killed'), { retries: 4, maxRetryTime: 0 })).toBe(1);
});

test('cancelling ends the pause between attempts', async () => {
  const cancel = new AbortController();
  const settings = { log: () => setImmediate(() => cancel.abort('enough')), retryPolicy: { minTimeout: 600_000 } };
  const killed = () => Promise.reject(new CopyError(137, 'killed'));
  await expect(retrying(settings, 'web/0', killed, wasKilled, cancel.signal)).rejects.toBe('enough');
});

test('a container that has gone is told from other failures', () => {
  const gone = [new ContainerNotRunning(), new KubeError(404, ''), new Error('container not found ("juju-pod-init")')];
  expect(gone.map(isContainerGone)).toEqual([true, true, true]);
  expect([new KubeError(403, 'forbidden'), new Error('sh: tar: not found')].map(isContainerGone)).toEqual([
    false,
    false,
  ]);
});

test.each([
  ['registry.example.test:5000/a/b', 'https://registry.example.test:5000/v2/a/b/'],
  ['localhost/a', 'https://localhost/v2/a/'],
  ['team/a', 'https://registry-1.docker.io/v2/team/a/'],
  ['docker.io/team/a', 'https://registry-1.docker.io/v2/team/a/'],
])('the repository %s is at %s', (repository, url) => {
  expect(repositoryUrl(repository).href).toBe(url);
});

test.each([
  '',
  'https://example.test/a',
  'example.test/A',
  'example.test/a:1',
  'example.test/../a',
  'u@example.test/a',
])('%j is not a repository', (repository) =>
  expect(() => repositoryUrl(repository)).toThrow('is not an image repository'),
);
