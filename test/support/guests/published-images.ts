// What guests get for the names of upstream's images, which cannot be had here. Most hold upstream's own program.
import { readFile } from 'node:fs/promises';
import { componentFile, type ComponentName } from '../../../electron/engine/components/index.ts';
import {
  type AssembledImage,
  assembleImage,
  type Image,
  type ImageBlob,
  layerOf,
  withFolders,
} from '../../../electron/engine/components/install/oci-archive.ts';
import { filesInTar } from '../../../electron/engine/components/install/read-tar.ts';
import { networkToolsLayer } from '../../../electron/engine/components/node-images.ts';
import { NODE_FOLDERS } from '../../../electron/engine/components/node-layout.ts';
import { ADDON_ARCHIVE, IMAGES } from '../../../electron/engine/components/pins.ts';
import { agentImages, ownBuild } from '../../../electron/engine/models/images/agent-images.ts';
import { SYSTEM_PATH } from '../../../shared/node/process/programs.ts';
import { payloadOf } from './image.ts';
import type { ImageSource } from './registry.ts';

/** For `model add --no-push --image-repository`. */
export const AGENT_REPOSITORY = 'registry.example.test/team';

const { signal } = new AbortController();
const CNI_FILE = '/run/flannel/cni.json';

/** Slipway's own flannel, started as upstream's would be. It waits for the node to have an address. */
const FLANNELD = String.raw`#!/bin/sh
claims=$(cut -d. -f2 /run/secrets/kubernetes.io/serviceaccount/token | tr _- /+)
export NODE_NAME=$(echo "$claims==" | base64 -d 2>/dev/null | sed 's/.*"node":{"name":"\([^"]*\)".*/\1/')
pods=$(sed -n 's/.*"Network": *"\([^"]*\)".*/\1/p' /etc/kube-flannel/net-conf.json)
address=$(ip -4 -o address show eth0 | sed 's/.* inet \([0-9.]*\).*/\1/')
until /flannel --node-address=$address --pod-cidr=$pods --service-cidr=$KUBERNETES_SERVICE_HOST/32 \
  --cni-file=${CNI_FILE} --ready-file=/run/flannel/ready; do sleep 1; done`;

/** Upstream's plugin likewise hands over to another, with the subnet that flanneld has left for it. */
const FLANNEL_PLUGIN = String.raw`#!/bin/sh
[ $CNI_COMMAND != VERSION ] || exec ${NODE_FOLDERS.cni}/ptp
[ -e ${CNI_FILE} ] || { [ $CNI_COMMAND = DEL ]; exit; }
{ echo '{ "cniVersion": "0.3.1", "name": "cbr0",'; sed -n '/"ptp"/,/^      }/p' ${CNI_FILE}; echo '}'; } | ${NODE_FOLDERS.cni}/ptp`;

/** Slipway's build of a manager serves webhooks on loopback alone. */
const MANAGER = `#!/bin/sh
nc -ll -p 9443 -e nc 127.0.0.1 19443 &
exec /program "$@" --webhook-port=19443`;

const MANAGERS: Record<string, ComponentName> = {
  'cluster-api-controller': 'cluster-api',
  'kubeadm-bootstrap-controller': 'kubeadm-bootstrap',
  'kubeadm-control-plane-controller': 'kubeadm-control-plane',
  'cluster-api-aws-controller': 'aws',
  'cluster-api-vsphere-controller': 'vsphere',
};

const CLOUD_CONTROLLERS: Record<string, [ComponentName, string]> = {
  'registry.k8s.io/provider-aws/cloud-controller-manager': ['aws-cloud-controller', 'aws'],
  'registry.k8s.io/cloud-pv-vsphere/cloud-provider-vsphere': ['vsphere-cloud-controller', 'vsphere'],
};

interface Layered {
  layers: ImageBlob[];
  config: Image['config'];
}

/** The image of that name in one of Slipway's archives, or else its first. */
async function unpacked(archive: string, name?: string): Promise<Layered> {
  const files = await filesInTar(archive);
  const bytes = ({ digest }: any) => files.get(`blobs/${digest.replace(':', '/')}`)!.contents;
  const { manifests } = JSON.parse(String(files.get('index.json')!.contents));
  const entry = manifests.find(({ annotations }: any) => !name || annotations['io.containerd.image.name'] === name);
  const manifest = JSON.parse(String(bytes(entry)));
  const { config, rootfs } = JSON.parse(String(bytes(manifest.config)));
  const layers = manifest.layers.map((layer: any, index: number) => ({
    ...layer,
    diffId: rootfs.diff_ids[index],
    read: async () => bytes(layer),
  }));
  return { layers, config };
}

function withPrograms({ layers, config }: Layered, programs: Record<string, string | Buffer>, more = {}): Layered {
  const files = Object.entries(programs).map(([path, contents]) => ({ type: 'file', path, mode: 0o755, contents }));
  return { layers: [...layers, layerOf(withFolders(files as any))], config: { ...config, ...more } };
}

/** `env` tells the controllers where their cloud is. `versions` are those of the cluster, before and after an upgrade. */
export function publishedImages(versions: string[], env: Record<string, string>): ImageSource {
  const Env = Object.entries({ PATH: SYSTEM_PATH, ...env }).map((pair) => pair.join('='));
  let tools: Promise<ImageBlob> | undefined;
  const base = async (): Promise<Layered> => ({
    layers: [await (tools ??= networkToolsLayer(signal))],
    config: { Env },
  });
  const programOf = async (name: ComponentName) => readFile(await componentFile(name, `bin/${name}`));
  const addon = async (name: ComponentName) => unpacked(await componentFile(name, ADDON_ARCHIVE));

  async function layered(name: string): Promise<Layered | undefined> {
    const repository = name.slice(0, name.lastIndexOf(':'));
    const manager = MANAGERS[repository.split('/').at(-1)!];
    if (manager) {
      const programs = { manager: MANAGER, program: await programOf(manager) };
      return withPrograms(await base(), programs, { Entrypoint: ['/manager'], User: '65532' });
    }
    if (repository in CLOUD_CONTROLLERS) {
      const [component, cloud] = CLOUD_CONTROLLERS[repository];
      const path = `bin/${cloud}-cloud-controller-manager`;
      return withPrograms(await base(), { [path]: await programOf(component) }, { Entrypoint: [`/${path}`] });
    }
    switch (repository) {
      case 'ghcr.io/flannel-io/flannel':
        return withPrograms(await addon('flannel'), { 'opt/bin/flanneld': FLANNELD });
      case 'ghcr.io/flannel-io/flannel-cni-plugin':
        return withPrograms(await base(), { flannel: FLANNEL_PLUGIN });
      // It needs NFT_QUEUE of the kernel. Slipway's flannel enforces the policies.
      case 'registry.k8s.io/networking/kube-network-policies':
        return withPrograms(await base(), { 'bin/netpol': '#!/bin/sh\nexec sleep inf' });
      case 'docker.io/rancher/local-path-provisioner':
        return withPrograms(await addon('local-path'), {
          'usr/bin/local-path-provisioner': '#!/bin/sh\nexec /local-path "$@"',
        });
      case 'docker.io/library/busybox':
        return base();
    }
    if (name === IMAGES.toolbox) return unpacked(await componentFile('images', 'toolbox.tar'));
    // During an upgrade, a machine runs the other version's kube-proxy and CoreDNS.
    for (const version of versions)
      for (const { names, archive } of (await payloadOf(version)).images)
        if (names.includes(name)) return unpacked(archive, name);
  }

  return async (name): Promise<AssembledImage | undefined> => {
    if (name.startsWith(AGENT_REPOSITORY))
      return Object.values(await agentImages(AGENT_REPOSITORY, await ownBuild(), signal)).find(
        (image) => image.name === name,
      );
    const found = await layered(name);
    return found && assembleImage(name, found.layers, found.config);
  };
}
