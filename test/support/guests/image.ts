// What stands for one of image-builder's images: Debian with containerd, kubelet, kubeadm and kubeadm's images.
import { chmod, copyFile, mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { NODE_FOLDERS } from '../../../electron/engine/components/node-layout.ts';
import { nodePayload } from '../../../electron/engine/components/node-payload.ts';
import { containerdFiles, kubeletFiles, systemFiles } from '../../../electron/engine/platforms/ssh/host/node-config.ts';
import { CPU } from '../../../shared/node/os/index.ts';
import { parentCgroups } from '../machines/cgroups.ts';
import type { Lab } from '../machines/lab.ts';
import type { MachineImage } from '../machines/own-files.ts';

export const PROGRAMS = dirname(NODE_FOLDERS.bin);
const UNITS = 'etc/systemd/system';

const IMPORT_IMAGES = `[Unit]
Requires=containerd.service
After=containerd.service
Before=cloud-final.service
ConditionPathExists=!/var/lib/images-imported

[Service]
Type=oneshot
ExecStart=sh -ec 'for each in ${PROGRAMS}/*.tar; do ctr -n k8s.io images import --local "$$each"; done'
ExecStart=touch /var/lib/images-imported`;

/** In a user namespace, kube-proxy dies when it tries to set the kernel's limit. A VM has no need of this. */
const KUBEADM = `#!/bin/sh
[ "$1" != init ] || cat >>/run/kubeadm/kubeadm.yaml <<END

---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
conntrack: { maxPerCore: 0 }
END
exec ${NODE_FOLDERS.bin}/kubeadm "$@"`;

export function payloadOf(version: string) {
  const request = { version, cpu: CPU.go as 'amd64', role: 'control-plane' } as const;
  return nodePayload(request, { signal: new AbortController().signal, report: () => {} });
}

/** Its machines pull every other image from `registry`, whichever registry the image's name has. */
export async function makeImage(lab: Lab, version: string, registry: string): Promise<MachineImage> {
  const { files, images, pauseImage } = await payloadOf(version);
  const programs = join(lab.folder, `image-${version}`);
  async function place(path: string) {
    const shared = join(programs, relative(PROGRAMS, path));
    await mkdir(dirname(shared), { recursive: true });
    return shared;
  }
  // The cache is in a folder that a machine's root may not enter.
  const archives = images.map(({ archive }) => ({ source: archive, path: join(PROGRAMS, basename(archive)) }));
  const copies = [...files, ...archives].map(async ({ source, path }) => {
    const copy = await place(path);
    await copyFile(source, copy);
    await chmod(copy, 0o755);
  });
  await Promise.all(copies);

  const kind = {
    cgroupVersion: parentCgroups().length > 1 ? 1 : 2,
    inUserNamespace: true,
    resolvConf: '/etc/resolv.conf',
    hasNetworkManager: false,
  } as const;
  const settings = [...containerdFiles(kind, pauseImage), ...kubeletFiles(kind), ...systemFiles(kind)];
  const isShared = ({ path }: { path: string }) => path.startsWith(PROGRAMS);
  for (const { path, contents } of settings.filter(isShared)) await writeFile(await place(path), contents);
  const onPath = files.filter(({ path }) => dirname(path) === NODE_FOLDERS.bin && basename(path) !== 'kubeadm');
  return {
    programs,
    files: {
      ...Object.fromEntries(settings.filter((one) => !isShared(one)).map(({ path, contents }) => [path, contents])),
      // Its name must come from the cloud.
      'etc/hostname': 'unnamed',
      'etc/hosts': '127.0.0.1 localhost',
      'etc/containerd/certs.d/_default/hosts.toml': `server = "http://${registry}"`,
      [`${UNITS}/import-images.service`]: IMPORT_IMAGES,
      'usr/local/bin/kubeadm': KUBEADM,
    },
    links: Object.fromEntries([
      ...onPath.map(({ path }) => [`usr/local/bin/${basename(path)}`, path]),
      ...['containerd', 'kubelet', 'import-images'].map((unit) => [
        `${UNITS}/multi-user.target.wants/${unit}.service`,
        `../${unit}.service`,
      ]),
    ]),
  };
}
