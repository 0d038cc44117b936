import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { componentFile, IMAGES, inspectComponents } from '../../../electron/engine/components/index.ts';
import { PINS } from '../../../electron/engine/components/pins.ts';
import { temporaryFolder, writeFiles } from '../../unit/components/fixtures.ts';

/** Runs a script as root of throw-away namespaces that have loopback alone. Whatever it starts ends with it. */
function isolated(script: string, cwd: string, ...args: string[]) {
  const namespaces = ['--map-root-user', '--mount', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'];
  const prelude = 'PATH=$PATH:/usr/sbin:/sbin; ip link set lo up';
  return execFileSync('unshare', [...namespaces, 'sh', '-ec', `${prelude}\n${script}`, 'sh', ...args], {
    cwd,
    stdio: 'pipe',
    encoding: 'utf8',
    timeout: 120_000,
  });
}

async function unpackImage(file: string) {
  const archive = await componentFile('images', file);
  const read = (path: string) =>
    execFileSync('tar', ['-xOf', archive, path.replace('sha256:', 'blobs/sha256/')], { maxBuffer: Infinity });
  const manifest = JSON.parse(read(JSON.parse(read('index.json').toString()).manifests[0].digest).toString());
  const root = temporaryFolder();
  execFileSync('tar', ['-xf', '-', '-C', root], { input: read(manifest.layers[0].digest) });
  return root;
}

test('set-up left every component ready', async () => {
  expect((await inspectComponents()).filter(({ state }) => state !== 'ready')).toEqual([]);
});

test.each([
  ['etcd', 'bin/etcd'],
  ['kubernetes', 'bin/kube-apiserver'],
  ['kubernetes', 'bin/kubelet'],
  ['containerd', 'bin/containerd'],
] as const)('%s %s is the pinned version', async (name, file) => {
  expect(execFileSync(await componentFile(name, file), ['--version'], { encoding: 'utf8' })).toContain(
    PINS[name].version.slice(1),
  );
});

test("Cluster API's manifests are the same as YAML and as JSON, and define a Cluster", async () => {
  const objects = JSON.parse(readFileSync(await componentFile('cluster-api', 'components.json'), 'utf8'));
  const documents = parseAllDocuments(readFileSync(await componentFile('cluster-api', 'components.yaml'), 'utf8'));
  expect(objects).toEqual(documents.map((document) => document.toJS()));
  expect(objects.map(({ metadata }) => metadata.name)).toContain('clusters.cluster.x-k8s.io');
});

test('containerd imports the images under their names', async () => {
  const folder = temporaryFolder();
  writeFiles(folder, {
    'containerd.toml': `version = 3\nimports = []\ndisabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.grpc.v1.cri", "io.containerd.cri.v1.runtime", "io.containerd.cri.v1.images", "io.containerd.nri.v1.nri"]`,
  });
  const names = isolated(
    `PATH=$1:$PATH; mount -t tmpfs tmpfs /run
     containerd --config containerd.toml --root /run/root >containerd.log 2>&1 &
     until [ -S /run/containerd/containerd.sock ]; do kill -0 $! || { cat containerd.log >&2; exit 1; }; sleep 0.05; done
     for archive in "$2" "$3"; do ctr images import --local --snapshotter native "$archive" >/dev/null; done
     ctr images list --quiet`,
    folder,
    dirname(await componentFile('containerd', 'bin/containerd')),
    await componentFile('images', 'toolbox.tar'),
    await componentFile('images', 'coredns.tar'),
  );
  expect(names.trim().split('\n')).toEqual(Object.values(IMAGES).toSorted());
});

test('the toolbox knows its user, and serves and fetches a page by name', async () => {
  const root = await unpackImage('toolbox.tar');
  writeFiles(root, { 'etc/hosts': '127.0.0.1 web\n', 'tmp/index.html': 'hello\n' });
  const output = isolated(
    'chroot . /bin/whoami; chroot . /bin/httpd -p 127.0.0.1:80 -h /tmp; chroot . /bin/wget -Y off -qO- http://web',
    root,
  );
  expect(output).toBe('root\nhello\n');
});

test('CoreDNS runs with nothing else in its image', async () => {
  const root = await unpackImage('coredns.tar');
  expect(isolated('chroot . /coredns -plugins', root)).toContain('kubernetes');
});
