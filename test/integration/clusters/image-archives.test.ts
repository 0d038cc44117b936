// Archives from skopeo, on a real node.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { IN_NODE } from '../../../electron/engine/platforms/local/supervisor-plan.ts';
import { succeeded } from '../../support/command.ts';
import { TestHome } from '../../support/home.ts';
import { imageSource, OTHER_CPU } from '../../support/image-archives.ts';
import { runPod, toolboxPod } from '../../support/pods.ts';

test('what is loaded runs under its name, and a node that holds a tag alone is mended', async () => {
  await using home = new TestHome();
  await home.ok('cluster', 'create', 'demo');
  const kubectl = home.kubectl('demo');
  const source = (word: string) => imageSource(home.file(''), word);
  const load = async (archive: string) => (await home.ok('cluster', 'load', 'demo', archive)).notes;
  const podOf = (name: string, image: string) =>
    toolboxPod(name, '', { image, imagePullPolicy: 'Never', command: ['/busybox', 'sleep', 'inf'] });
  async function wordIn(name: string, image: string) {
    await runPod(kubectl, podOf(name, image));
    return /WORD=(\w+)/.exec(await kubectl('exec', name, '--', '/busybox', 'env'))?.[1];
  }
  async function ctr(...args: string[]) {
    const { pid } = JSON.parse(readFileSync(home.inCluster('demo', 'machines/default.demo/process.json'), 'utf8'));
    const node = [`--address=/proc/${pid}/root${IN_NODE.containerdSocket}`, '--namespace=k8s.io'];
    return succeeded(await home.spawn([await componentFile('containerd', 'bin/ctr'), ...node, ...args]).done).stdout;
  }

  const first = source('first');
  const held = await ctr('content', 'list', '--quiet');
  for (const [archive, cause] of [
    [first('docker-archive', 'localhost/mac:dev', OTHER_CPU), `built for linux/${OTHER_CPU}`],
    [first('oci-archive', 'dev'), 'only the tag "dev"'],
  ] as const) {
    const { code, stderr } = await home.run('cluster', 'load', 'demo', archive);
    expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
  }
  expect(await ctr('content', 'list', '--quiet')).toBe(held);

  expect(await load(first('oci-archive', 'app:dev'))).toEqual(['Loaded docker.io/library/app:dev.']);
  const piped = ['bash', '-c', 'exec "$@" <(gzip <"$0")', source('second')('oci-archive', 'app:dev', 'all')];
  succeeded(await home.spawn([...piped, ...home.launcher, 'cluster', 'load', 'demo']).done);
  expect(await wordIn('short', 'app:dev')).toBe('second');

  /** Imports a tag alone with nothing in between, which leaves a name such as `import-2026-01-01:dev`. */
  async function spoil(word: string) {
    const save = source(word);
    await ctr('images', 'import', '--local', '--no-unpack', save('oci-archive', word));
    await ctr('images', 'import', '--local', '--no-unpack', save('oci-archive', `localhost/${word}:dev`));
    await kubectl.apply(podOf(word, `localhost/${word}:dev`));
    const reason = () => kubectl('get', 'pod', word, '-o=jsonpath={.status.containerStatuses[0].state}');
    await expect.poll(reason, { timeout: 60_000, interval: 500 }).toContain('CreateContainerError');
    await kubectl('delete', 'pod', word);
  }
  await spoil('third');
  await load(first('docker-archive', 'localhost/other:dev'));
  expect(await wordIn('third', 'localhost/third:dev')).toBe('third');

  await spoil('fourth');
  await home.ok('cluster', 'stop', 'demo');
  await home.ok('cluster', 'start', 'demo');
  expect(await wordIn('fourth', 'localhost/fourth:dev')).toBe('fourth');
});
