import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../../../electron/engine/components/hash.ts';
import { componentFile, componentFolder, installedReleases } from '../../../electron/engine/components/index.ts';
import { installComponent } from '../../../electron/engine/components/install/index.ts';
import { nodePayload, nodeProblem } from '../../../electron/engine/components/node-payload.ts';
import { DEFAULT_NODE_VERSION, pinOf } from '../../../electron/engine/components/pins.ts';
import { exportComponents } from '../../../electron/engine/components/transfer/export.ts';
import { importComponents } from '../../../electron/engine/components/transfer/import.ts';
import { CPU } from '../../../shared/node/os/index.ts';
import { quietJob, setEnvironment, temporaryFolder, useEmptyCache, useMirror } from './fixtures.ts';

const RELEASE = 'kubernetes-v1.35.2';
const UPSTREAM = `https://dl.k8s.io/release/v1.35.2/bin/linux/${CPU.go}`;

function published() {
  const files: Record<string, string> = {};
  for (const name of pinOf(RELEASE).files.map((file) => file.slice('bin/'.length))) {
    files[`${UPSTREAM}/${name}`] = `the real ${name}`;
    files[`${UPSTREAM}/${name}.sha256`] = sha256(`the real ${name}`);
  }
  return files;
}

test('a release comes from upstream, and can be carried to a machine with no network', async () => {
  useEmptyCache();
  await useMirror(published());
  await installComponent(RELEASE, quietJob);
  const file = join(temporaryFolder(), 'parts.zip');
  await exportComponents([RELEASE], file, quietJob.signal);

  useEmptyCache();
  expect(await installedReleases()).toEqual([]);
  expect((await importComponents(file, quietJob)).imported).toEqual([RELEASE]);
  expect(await installedReleases()).toEqual([RELEASE]);
  expect(readFileSync(await componentFile(RELEASE, 'bin/kubeadm'), 'utf8')).toBe('the real kubeadm');
});

test('a download with the wrong hash is refused, and no other source is tried', async () => {
  useEmptyCache();
  await useMirror({ ...published(), [`${UPSTREAM}/kubelet`]: 'something else' });
  await expect(installComponent(RELEASE, quietJob)).rejects.toMatchObject({ code: 'checksum-mismatch' });
  expect(existsSync(componentFolder(RELEASE))).toBe(false);
});

test('a version that nobody has fails before anything else is built', async () => {
  useEmptyCache();
  await useMirror({});
  setEnvironment('GOPROXY', 'off');
  const payload = nodePayload({ version: 'v1.35.99', cpu: CPU.go as 'amd64', role: 'worker' }, quietJob);
  await expect(payload).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringContaining('Kubernetes v1.35.99'),
    logTail: expect.arrayContaining([expect.stringContaining('404')]),
  });
  expect(existsSync(componentFolder('node-tools'))).toBe(false);
});

test.each([
  'v1.32.9',
  'v1.37.0',
  'v2.34.0',
  'v1.34',
  '1.34.3',
  'v1.34.03',
  'v1.35.0-rc.1',
  'v1.34.3/../x',
  'v1.34.3\n',
  '',
])('hosts cannot have the version %j', (version) => expect(nodeProblem({ version })?.code).toBe('invalid-version'));

test('hosts must have this computer’s CPU', () => {
  expect(nodeProblem({ version: DEFAULT_NODE_VERSION, cpu: CPU.go })).toBeUndefined();
  expect(nodeProblem({ cpu: 'riscv64' })?.message).toContain('riscv64');
});
