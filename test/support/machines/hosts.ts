// For tests of what Slipway does on one host, with no cluster.
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sha256, sha256OfFile } from '../../../electron/engine/components/hash.ts';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { type NodePayload, nodePayload } from '../../../electron/engine/components/node-payload.ts';
import { IMAGES } from '../../../electron/engine/components/pins.ts';
import { sshChecks } from '../../../electron/engine/platforms/ssh/checks.ts';
import { SshHost } from '../../../electron/engine/platforms/ssh/host/ssh-host.ts';
import { CPU } from '../../../shared/node/os/index.ts';
import type { Lab } from './lab.ts';
import { KUBERNETES } from './versions.ts';

export const { signal } = new AbortController();

export function connect(lab: Lab, address: string, configFile = lab.sshConfig) {
  const lines: string[] = [];
  const host = new SshHost(address, { configFile, log: (line) => lines.push(line) });
  return Object.assign(host, { lines, [Symbol.asyncDispose]: () => host.close() });
}

/** The real runtime and firewall tools and one small image. Its `kubeadm` only prints `version`. */
export async function smallPayload(lab: Lab, version = 'one'): Promise<NodePayload> {
  const request = { version: KUBERNETES.usual, cpu: CPU.go as 'amd64', role: 'worker' } as const;
  const real = await nodePayload(request, { signal, report: () => {} });
  const text = `#!/bin/sh\necho ${version}\n`;
  const source = join(lab.folder, `kubeadm-${version}`);
  writeFileSync(source, text);
  const archive = await componentFile('images', 'toolbox.tar');
  return {
    files: [
      ...real.files.filter(({ path }) => !/^kube|shim|runc/.test(basename(path)) && !path.includes('/cni/')),
      { path: '/opt/slipway/bin/kubeadm', source, sha256: sha256(text), mode: 0o755 },
    ],
    images: [{ archive, names: [IMAGES.toolbox], sha256: await sha256OfFile(archive) }],
    pauseImage: IMAGES.pause,
  };
}

/** The first address is the control plane's. */
export function answersFor(lab: Lab, addresses: string[], { variables, ...more }: Record<string, any> = {}) {
  return {
    version: 1 as const,
    name: 'demo',
    platform: 'ssh',
    kubernetesVersion: KUBERNETES.usual,
    controlPlanes: 1,
    workers: addresses.length - 1,
    hosts: addresses.map((address) => ({ address })),
    variables: { SSH_CONFIG: lab.sshConfig, ...variables },
    ...more,
  };
}

/** What blocks, by the check's id. Warnings are left out, since they depend on this computer's disk. */
export async function obstacles(...args: Parameters<typeof sshChecks>) {
  const blocking = (await sshChecks(...args)).filter(({ status }) => status === 'block');
  return Object.fromEntries(blocking.map(({ id, detail }) => [id, detail]));
}
