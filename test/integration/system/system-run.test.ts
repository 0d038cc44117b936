import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { localManifests } from '../../../electron/engine/platforms/local/manifests.ts';
import { LOCAL_INFO } from '../../../electron/engine/platforms/local/questions.ts';
import { listenOnLoopback, portOf } from '../../../shared/node/process/ports.ts';
import { TestHome } from '../../support/home.ts';
import { descendantsOf, isRunning, listenersOf } from '../../support/processes.ts';

const PATIENT = { timeout: 90_000, interval: 300 };
const isReady = (event: any) => event.type === 'ready';

/** The status that a caller without credentials gets, or `refused`. */
async function anonymously(address: string) {
  const request = get(`https://${address}/version`, { rejectUnauthorized: false });
  return once(request, 'response').then(
    ([response]) => response.resume().statusCode,
    () => 'refused',
  );
}

test('with a proxy set, it stays on loopback, answers only to a credential, and leaves nothing after Ctrl-C', async () => {
  await using home = new TestHome();
  const proxy = await listenOnLoopback(0);
  onTestFinished(() => void proxy.close());
  let proxied = 0;
  proxy.on('connection', (socket) => socket.destroy() && proxied++);
  const url = `http://127.0.0.1:${portOf(proxy)}`;
  Object.assign(home.env, { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: '', NODE_USE_ENV_PROXY: '1' });

  const system = home.start('system', 'run', '--json');
  const { kubeconfig } = await system.until(isReady);
  expect(await home.kubectl(kubeconfig)('get', 'crd', 'clusters.cluster.x-k8s.io')).toContain(
    'clusters.cluster.x-k8s.io',
  );

  const family = descendantsOf(system.pid);
  const listeners = listenersOf([system.pid, ...family]);
  expect(listeners.map(({ address, program }) => `${program} ${address.split(':')[0]}`).toSorted()).toEqual(
    ['cluster-api', 'cluster-api', 'etcd', 'etcd', 'etcd', 'kube-apiserver'].map((program) => `${program} 127.0.0.1`),
  );
  for (const { address, program } of listeners.filter((one) => one.program !== 'cluster-api')) {
    expect(await anonymously(address)).toBe(program === 'etcd' ? 'refused' : 401);
  }

  const { code, result } = await system.signal('SIGINT');
  expect([code, result.error.code, proxied]).toEqual([130, 'interrupted', 0]);
  expect([family.filter(isRunning), readdirSync(join(home.path, 'systems'))]).toEqual([[], []]);
});

test('after kill -9 no child is left, and the next run clears the files away', async () => {
  await using home = new TestHome();
  const killed = home.start('system', 'run', '--json');
  const { kubeconfig } = await killed.until(isReady);
  const family = descendantsOf(killed.pid);
  killed.child.kill('SIGKILL');
  await expect.poll(() => family.filter(isRunning), PATIENT).toEqual([]);

  const { code, result } = await home.run('system', 'run', '--json', '--timeout', '1ms');
  expect([code, result.error.code, existsSync(kubeconfig)]).toEqual([1, 'timeout', false]);
});

test('the local provider serves a Cluster that kubectl applies: paused, then built, then deleted', async () => {
  await using home = new TestHome();
  const system = home.start('system', 'run', '--platform', 'local', '--json');
  const kubectl = home.kubectl((await system.until(isReady)).kubeconfig);
  const [infrastructure, controlPlane, cluster] = localManifests({
    ...LOCAL_INFO.defaults,
    name: 'by-hand',
    workers: 0,
  });
  const paused = { ...infrastructure.metadata, annotations: { 'cluster.x-k8s.io/paused': '' } };
  const schedulers = () => home.processes().filter((command) => command.includes('kube-scheduler'));

  await expect(kubectl.apply({ ...infrastructure, spec: { nodes: 2 } })).rejects.toThrow('less than or equal to 1');
  await kubectl.apply({ ...infrastructure, metadata: paused }, controlPlane, cluster);
  await kubectl('wait', '--for=condition=Paused', 'localcluster/by-hand', '--timeout=90s');
  await kubectl('wait', '--for=condition=Available=False', 'localcontrolplane/by-hand', '--timeout=90s');
  expect((await kubectl.json('get', 'localcluster/by-hand')).spec.controlPlaneEndpoint).toBeUndefined();

  await kubectl('annotate', 'localcluster/by-hand', 'cluster.x-k8s.io/paused-');
  await kubectl('wait', '--for=condition=Available', 'cluster/by-hand', '--timeout=120s');
  const secret = await kubectl.json('get', 'secret/by-hand-kubeconfig');
  const workload = home.kubectl(home.file('kubeconfig', atob(secret.data.value)));
  expect(await workload('get', 'namespace', 'kube-system', '-o', 'name')).toBe('namespace/kube-system\n');
  expect((await kubectl.json('get', 'cluster/by-hand')).spec.controlPlaneEndpoint.host).toBe('127.0.0.1');
  await expect.poll(schedulers, PATIENT).toHaveLength(1);
  const addresses = listenersOf(descendantsOf(system.pid)).map(({ address }) => address.replace(/:\d+$/, ''));
  expect(new Set(addresses)).toEqual(new Set(['127.0.0.1']));

  await kubectl('delete', 'cluster/by-hand', '--timeout=90s');
  expect((await kubectl.json('get', 'localclusters,localcontrolplanes,secrets')).items).toEqual([]);
  expect(schedulers()).toEqual([]);
  await system.signal('SIGTERM');
});
