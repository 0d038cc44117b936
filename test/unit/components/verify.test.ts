import {
  appendFileSync,
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { componentFile, componentFolder, inspectComponents } from '../../../electron/engine/components/index.ts';
import { installComponent } from '../../../electron/engine/components/install/index.ts';
import {
  KUBERNETES_RELEASE,
  kubernetesRelease,
  quietJob,
  shadowProgram,
  useEmptyCache,
  useMirror,
} from './fixtures.ts';

async function installKubernetes() {
  const cache = useEmptyCache();
  const mirror = await useMirror(kubernetesRelease());
  await installComponent('kubernetes', quietJob);
  return { cache, mirror, folder: componentFolder('kubernetes') };
}

const stateOfKubernetes = async () => (await inspectComponents(['kubernetes']))[0]?.state;

test('a missing component says how to get it, and looking creates nothing', async () => {
  const cache = useEmptyCache();
  await expect(componentFile('etcd', 'bin/etcd')).rejects.toMatchObject({
    code: 'component-missing',
    remedy: expect.stringContaining('npm run setup'),
  });
  expect(new Set((await inspectComponents()).map(({ state }) => state))).toEqual(new Set(['missing']));
  expect(existsSync(cache)).toBe(false);
});

test('a check is trusted for the day, unless the file is new or is touched; an inspection never trusts one', async () => {
  const { cache, folder } = await installKubernetes();
  const [verified, receipt, kubelet] = [
    join(cache, 'verified'),
    join(folder, 'receipt.json'),
    join(folder, 'bin/kubelet'),
  ];
  const use = () => componentFile('kubernetes', 'bin/kubelet');
  const setDay = (days: number) => vi.setSystemTime(Date.now() + days * 86_400_000);
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(statSync(kubelet).ctime);
  await use();
  expect(existsSync(verified)).toBe(false);

  // As after decay: the file no longer has the hash that was checked, though nothing has touched it.
  setDay(1);
  await use();
  const [hash] = readdirSync(verified);
  writeFileSync(receipt, readFileSync(receipt, 'utf8').replaceAll(hash, 'decayed'));
  writeFileSync(join(verified, 'decayed'), readFileSync(join(verified, hash)));
  expect([await use(), await stateOfKubernetes()]).toEqual([kubelet, 'damaged']);
  setDay(1);
  await expect(use()).rejects.toMatchObject({ code: 'component-damaged' });

  setDay(-1);
  await use();
  const { atime, mtime } = statSync(kubelet);
  utimesSync(kubelet, atime, mtime);
  await expect(use()).rejects.toMatchObject({ code: 'component-damaged' });
});

test('an installed component is found, and is not fetched again', async () => {
  const { mirror } = await installKubernetes();
  expect(readFileSync(await componentFile('kubernetes', 'bin/kubectl'), 'utf8')).toBe('the real kubectl');
  mirror.requests.length = 0;
  await installComponent('kubernetes', quietJob);
  expect(mirror.requests).toEqual([]);
});

const DAMAGE: Record<string, (kubectl: string, receipt: string) => void> = {
  'a longer file': (kubectl) => appendFileSync(kubectl, '!'),
  'a changed file of the same size and date': (kubectl) => {
    const { atime, mtime } = statSync(kubectl);
    writeFileSync(kubectl, 'the fake kubectl');
    utimesSync(kubectl, atime, mtime);
  },
  'a deleted file': (kubectl) => rmSync(kubectl),
  'a program that cannot be executed': (kubectl) => chmodSync(kubectl, 0o644),
  'a broken receipt': (_, receipt) => writeFileSync(receipt, '{"version":'),
  'a deleted receipt': (_, receipt) => rmSync(receipt),
};

test.each(Object.entries(DAMAGE))('%s is refused, then repaired by installing', async (_, damage) => {
  const { folder } = await installKubernetes();
  damage(join(folder, 'bin/kubectl'), join(folder, 'receipt.json'));
  await expect(componentFile('kubernetes', 'bin/kubectl')).rejects.toMatchObject({ code: 'component-damaged' });
  expect(await stateOfKubernetes()).toBe('damaged');

  await installComponent('kubernetes', quietJob);
  expect(await stateOfKubernetes()).toBe('ready');
});

test('cancelling a check is not reported as damage', async () => {
  await installKubernetes();
  const reason = new Error('cancelled');
  await expect(componentFile('kubernetes', 'bin/kubectl', AbortSignal.abort(reason))).rejects.toBe(reason);
});

test.each([0o077, 0o000])(
  'everyone can run the files and only the owner change them, under umask %d',
  async (umask) => {
    const before = process.umask(umask);
    onTestFinished(() => void process.umask(before));
    const { cache } = await installKubernetes();
    for (const path of ['.', ...readdirSync(cache, { recursive: true, encoding: 'utf8' })]) {
      expect(statSync(join(cache, path)).mode & 0o777, path).toBe(path.endsWith('.json') ? 0o644 : 0o755);
    }
  },
);

test('a download with the wrong checksum installs nothing', async () => {
  const cache = useEmptyCache();
  await useMirror({ ...kubernetesRelease(), [`${KUBERNETES_RELEASE}/kubectl`]: 'something else' });
  await expect(installComponent('kubernetes', quietJob)).rejects.toMatchObject({
    code: 'checksum-mismatch',
    message: expect.stringContaining('kubectl'),
  });
  expect(await stateOfKubernetes()).toBe('missing');
  expect(readdirSync(join(cache, 'staging'))).toEqual([]);
});

test('a conda package that differs from its pin is refused, not passed over for a download', async () => {
  useEmptyCache();
  const mirror = await useMirror(kubernetesRelease());
  shadowProgram(
    'micromamba',
    'until [ "$1" = --prefix ]; do shift; done; mkdir -p "$2/bin"; echo other >"$2/bin/kube-apiserver"',
  );
  await expect(installComponent('kubernetes', quietJob)).rejects.toMatchObject({ code: 'checksum-mismatch' });
  expect(mirror.requests).toEqual([]);
});
