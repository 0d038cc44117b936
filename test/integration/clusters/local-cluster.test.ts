import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeOciArchive } from '../../../electron/engine/components/install/oci-archive.ts';
import { listenOnLoopback } from '../../../shared/node/process/ports.ts';
import { findTool } from '../../../shared/node/process/programs.ts';
import { shellWord } from '../../../shared/common/shell.ts';
import { volumeOnNode } from '../../support/clouds/cloud-controllers.ts';
import { TestHome } from '../../support/home.ts';
import { fetchFrom, runPod, runWebServer, toolboxPod } from '../../support/pods.ts';
import { commandLineOf, pidsTouching } from '../../support/processes.ts';
import { typeInto } from '../../support/terminal.ts';

const PATIENT = { timeout: 120_000, interval: 500 };
const home = new TestHome();
const kubectl = home.kubectl('demo');
const stateOf = async (name: string) => (await home.ok('cluster', 'status', name)).cluster.state;

async function deleteQuestion() {
  const command = [...home.launcher, 'cluster', 'delete', 'demo'].map((word) => shellWord(word)).join(' ');
  return (await typeInto(command, [['Type its name', 'no\n']], { env: home.env })).screen;
}

function hostState() {
  const settings = [
    'kernel/panic',
    'kernel/panic_on_oops',
    'kernel/keys/root_maxkeys',
    'vm/overcommit_memory',
    'vm/max_map_count',
    'net/ipv4/ip_forward',
    'kernel/hostname',
  ];
  const folders = readdirSync('/sys/fs/cgroup', { recursive: true }) as string[];
  return {
    settings: settings.map((name) => readFileSync(`/proc/sys/${name}`, 'utf8')),
    mounts: readFileSync('/proc/self/mountinfo', 'utf8')
      .split('\n')
      .filter((row) => /slipway|kubelet|containerd/.test(row)),
    firewall: process.getuid!() === 0 ? execFileSync(findTool('nft')!, ['list', 'ruleset']).toString() : '',
    links: readFileSync('/proc/net/dev', 'utf8').match(/^\s*\S+:/gm),
    cgroups: folders.filter((path) => /k8s|kubepods|[a-f\d]{64}/.test(path)),
  };
}

const before = hostState();
let created: Awaited<ReturnType<TestHome['run']>>;
beforeAll(async () => {
  const ranges = ['--set', 'POD_CIDR=10.50.0.0/16', '--set', 'SERVICE_CIDR=10.60.0.0/24'];
  created = await home.run('cluster', 'create', 'demo', '--json', ...ranges);
});
afterAll(() => home[Symbol.asyncDispose]());

test('create returns with the Cluster Available, the node Ready and only the cluster left running', async () => {
  expect(created.result).toMatchObject({ type: 'result', ok: true, cluster: { name: 'demo', state: 'running' } });
  const { tree } = created.events.findLast((event) => event.type === 'conditions');
  expect(tree).toMatchObject({
    kind: 'Cluster',
    state: 'ready',
    children: [{ kind: 'LocalCluster' }, { kind: 'LocalControlPlane' }],
  });
  expect(tree.conditions).toContainEqual(expect.objectContaining({ type: 'RemoteConnectionProbe', status: 'True' }));
  expect((await home.ok('cluster', 'status', 'demo')).workloads.nodes).toMatchObject([
    { name: 'demo-node', ready: true },
  ]);
  expect(home.processes().filter((command) => /cluster-api|local-provider/.test(command))).toEqual([]);
  expect((await home.run('cluster', 'kubeconfig', 'demo')).stdout).toBe(
    readFileSync(home.inCluster('demo', 'kubeconfig'), 'utf8'),
  );
  expect(
    [home.inCluster('demo'), home.inCluster('demo', 'kubeconfig')].map((path) => statSync(path).mode & 0o777),
  ).toEqual([0o700, 0o600]);
});

test('pods, Services, DNS, volumes, logs, exec and port-forward work', async () => {
  await Promise.all([runWebServer(kubectl), runPod(kubectl, toolboxPod('client', 'sleep inf'))]);
  await expect.poll(() => fetchFrom(kubectl, 'client', 'http://web'), PATIENT).toBe('hello');
  expect(await fetchFrom(kubectl, 'web', 'http://web.default.svc.cluster.local')).toBe('hello');
  expect(await kubectl('logs', 'web')).toBe('serving\n');
  expect((await kubectl.json('get', 'pod', 'web')).status.podIP).toMatch(/^10\.50\./);
  expect((await kubectl.json('get', 'service', 'web')).spec.clusterIP).toMatch(/^10\.60\.0\./);

  const forward = await kubectl.start('port-forward', 'service/web', ':80', '--address=127.0.0.1');
  await expect.poll(() => forward.stdout, PATIENT).toContain('Forwarding');
  expect(await (await fetch(`http://${/127\S+/.exec(forward.stdout)![0]}`)).text()).toBe('hello\n');
  await forward.signal('SIGTERM');
});

test('RBAC and the Node authoriser hold', async () => {
  const may = async (...args: string[]) => (await kubectl.attempt('auth', 'can-i', ...args)).stdout.split(/\s/)[0];
  const asNode = ['--as=system:node:demo-node', '--as-group=system:nodes'];
  expect(await may('list', 'secrets', '--as=system:serviceaccount:default:default')).toBe('no');
  expect(await may('list', 'secrets', ...asNode)).toBe('no');
  expect(await may('get', 'persistentvolumeclaims/data', ...asNode)).toBe('yes');
  const kubelet = await kubectl.attempt('exec', 'client', '--', 'wget', '-qO-', 'http://10.0.2.100:10250/pods');
  expect(kubelet.stderr).toContain('400');
});

test('a privileged pod reaches neither the user’s files nor the host’s kernel settings', async () => {
  const container = { securityContext: { privileged: true }, volumeMounts: [{ name: 'host', mountPath: '/host' }] };
  await runPod(
    kubectl,
    toolboxPod('admin', 'sleep inf', container, { volumes: [{ name: 'host', hostPath: { path: '/' } }] }),
  );
  const inPod = (script: string) => kubectl.attempt('exec', 'admin', '--', 'sh', '-c', script);
  expect((await inPod('ls /host/var/lib')).stdout).toContain('kubelet');
  expect((await inPod(`ls /host${home.file('mine', 'private')}`)).stderr).toContain('No such file');
  // The value that it already has, so that even a failure of this test changes nothing.
  expect((await inPod('cat /proc/sys/vm/max_map_count >/proc/sys/vm/max_map_count')).stderr).toContain(
    'Permission denied',
  );
  await kubectl('delete', 'pod', 'admin');
  expect(hostState()).toEqual(before);
});

test('load adds an image, plain or compressed, and refuses what is none', async () => {
  const busybox = {
    type: 'file',
    path: 'bin/busybox',
    mode: 0o755,
    contents: readFileSync(findTool('busybox')!),
  } as const;
  const archive = home.file('my image.tar');
  await writeOciArchive(archive, [{ name: 'localhost/mine:latest', layers: [[busybox]], config: {} }]);
  expect((await home.ok('cluster', 'load', 'demo', archive)).notes).toEqual(['Loaded localhost/mine:latest.']);
  await runPod(
    kubectl,
    toolboxPod('mine', '', {
      image: 'localhost/mine:latest',
      imagePullPolicy: 'Always',
      command: ['/bin/busybox', 'sleep', 'inf'],
    }),
  );
  await kubectl('delete', 'pod', 'mine');
  const compressed = home.file('image.tar.gz', gzipSync(readFileSync(archive)));
  expect((await home.ok('cluster', 'load', 'demo', compressed)).notes).toEqual(['Loaded localhost/mine:latest.']);

  const notes = await home.run('cluster', 'load', 'demo', home.file('notes.tar', 'hello'));
  expect([notes.code, notes.stderr]).toEqual([2, expect.stringContaining('not a tar archive')]);
  const cutShort = home.file('cut.tar', readFileSync(archive).subarray(0, 50_000));
  const cut = await home.run('cluster', 'load', 'demo', cutShort);
  expect([cut.code, cut.stderr]).toEqual([1, expect.stringContaining('cut short')]);
});

test('logs come from the system and the node alike, filtered', async () => {
  const { events } = await home.run('cluster', 'logs', 'demo', '--json');
  expect([...new Set(events.map(({ source }) => source))]).toEqual(
    expect.arrayContaining([
      'slipway',
      'etcd',
      'kube-apiserver',
      'cluster-api',
      'local-provider',
      'node/kubelet',
      'node/containerd',
    ]),
  );
  expect(JSON.stringify(events)).not.toContain('PRIVATE KEY');
  const { stdout } = await home.run('cluster', 'logs', 'demo', '--source', 'node/slipway', '--grep', 'IS READY');
  expect(stdout).toMatch(/^\S+ info {2}node\/slipway: The cluster is ready.\n$/);
});

test('a program of the node that dies comes back', async () => {
  const kubelet = pidsTouching(home.folder).find((pid) => commandLineOf(pid).startsWith('/.boot/bin/kubelet'))!;
  process.kill(kubelet, 'SIGKILL');
  const processes = async () => (await home.ok('cluster', 'list')).clusters[0].processes;
  await expect.poll(processes, PATIENT).toContainEqual({ name: 'node/kubelet', state: 'healthy', restarts: 1 });
});

test('stop and start keep the data and the kubeconfig, with a second cluster running beside it', async () => {
  await home.ok('cluster', 'create', 'second');
  const second = home.kubectl('second');
  expect(await second('get', 'nodes,pods', '-o', 'name')).toBe('node/second-node\n');
  await kubectl('exec', 'web', '--', 'sh', '-c', 'echo changed >/data/index.html');
  const kubeconfig = readFileSync(home.inCluster('demo', 'kubeconfig'), 'utf8');

  const { cluster } = await home.ok('cluster', 'stop', 'demo');
  expect([cluster.state, await stateOf('second')]).toEqual(['stopped', 'running']);
  const ofThisHome = new Set(pidsTouching(home.folder));
  expect(pidsTouching('default.demo').filter((pid) => ofThisHome.has(pid))).toEqual([]);
  await home.ok('cluster', 'stop', 'demo');

  expect(await deleteQuestion()).toMatch(/destroys these volumes:\s+default\/data \(/);
  const kept = await home.run('cluster', 'delete', 'demo', '--yes', '--keep-storage', '--json');
  expect([kept.code, kept.result.error.code]).toEqual([2, 'cannot-keep']);

  const squatter = await listenOnLoopback(Number(new URL(cluster.endpoint).port));
  const refused = await home.run('cluster', 'start', 'demo', '--json');
  squatter.close();
  expect([refused.code, refused.result.error.code, await stateOf('demo')]).toEqual([1, 'port-taken', 'stopped']);

  await home.ok('cluster', 'start', 'demo');
  await home.ok('cluster', 'start', 'demo');
  expect(readFileSync(home.inCluster('demo', 'kubeconfig'), 'utf8')).toBe(kubeconfig);
  await expect.poll(() => fetchFrom(kubectl, 'client', 'http://web'), PATIENT).toBe('changed');
  expect(await fetchFrom(kubectl, 'client', 'http://web/ended')).toBe('cleanly');
  await home.ok('cluster', 'delete', 'second', '--yes');
});

test('a deleted claim takes its volume along', async () => {
  const volumes = home.inCluster('demo', 'machines/default.demo/sandbox/root/var/lib/slipway/volumes');
  expect(readdirSync(volumes)).toHaveLength(1);
  await kubectl('delete', 'pod/web', 'pvc/data');
  await expect
    .poll(async () => [readdirSync(volumes), (await kubectl.json('get', 'pv')).items], PATIENT)
    .toEqual([[], []]);
});

test('delete goes through Cluster API and leaves nothing, and a reused name inherits nothing', async () => {
  const oldKubeconfig = readFileSync(home.inCluster('demo', 'kubeconfig'), 'utf8');
  await kubectl.apply(volumeOnNode('scratch', 'demo-node'));
  const { events, code, result } = await home.run('cluster', 'delete', 'demo', '--yes', '--json');
  expect(result.destroyed).toMatchObject([{ name: 'scratch', size: '1Gi' }]);
  expect([code, events.some((event) => event.tree?.state === 'deleting')]).toEqual([0, true]);
  expect([home.processes(), readdirSync(join(home.path, 'clusters')), hostState()]).toEqual([[], [], before]);

  await home.ok('cluster', 'create', 'demo', '--set', 'workers=0');
  expect(await kubectl('get', 'nodes,pods', '-o', 'name')).toBe('');
  expect(readFileSync(home.inCluster('demo', 'kubeconfig'), 'utf8')).not.toContain(
    /authority-data: (\S+)/.exec(oldKubeconfig)![1],
  );
  await home.ok('cluster', 'delete', 'demo', '--yes');
  expect([home.processes(), existsSync(home.inCluster('demo'))]).toEqual([[], false]);
});
