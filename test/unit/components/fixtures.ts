import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { sha256 } from '../../../electron/engine/components/hash.ts';
import type { Job } from '../../../electron/engine/components/install/job.ts';
import { KUBERNETES_VERSION, PINS } from '../../../electron/engine/components/pins.ts';
import { CPU } from '../../../shared/node/os/index.ts';

export const quietJob: Job = { signal: new AbortController().signal, report() {} };

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'slipway-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function setEnvironment(name: string, value: string | undefined) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export function useEmptyCache() {
  const cache = join(temporaryFolder(), 'cache');
  setEnvironment('SLIPWAY_CACHE', cache);
  return cache;
}

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents, { mode: contents.startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** Puts a shell script on PATH, ahead of any real program of that name. */
export function shadowProgram(name: string, script: string) {
  const folder = temporaryFolder();
  writeFiles(folder, { [name]: `#!/bin/sh\n${script}\n` });
  setEnvironment('PATH', folder + delimiter + process.env.PATH);
  return join(folder, name);
}

/** Sends every download to a loopback server that has these files, keyed by their upstream address. */
export async function useMirror(files: Record<string, string | Buffer>) {
  shadowProgram('micromamba', 'echo "conda-forge is out of reach" >&2; exit 1');
  const mirror = { files, requests: [] as string[], held: Promise.resolve() };
  const server = createServer((request, response) => {
    const url = `https:/${request.url}`;
    mirror.requests.push(url);
    void mirror.held.then(() => response.writeHead(url in files ? 200 : 404).end(files[url]));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  setEnvironment('SLIPWAY_DOWNLOAD_MIRROR', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  setEnvironment('NO_PROXY', '127.0.0.1');
  setEnvironment('no_proxy', '127.0.0.1');
  return mirror;
}

export const KUBERNETES_RELEASE = `https://dl.k8s.io/release/${KUBERNETES_VERSION}/bin/linux/${CPU.go}`;

/** Upstream's layout, with a few bytes in place of each program. */
export function kubernetesRelease() {
  const files: Record<string, string> = {};
  for (const name of PINS.kubernetes.files.map((file) => basename(file))) {
    files[`${KUBERNETES_RELEASE}/${name}`] = `the real ${name}`;
    files[`${KUBERNETES_RELEASE}/${name}.sha256`] = sha256(`the real ${name}`);
  }
  return files;
}
