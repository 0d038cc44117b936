// The Persistent Disk CSI driver, as upstream's overlay `noauth` has it: its controller uses its machine's service account.
import type { Answers } from '../../../../shared/common/answers.ts';
import { resolvedPools } from '../../../../shared/common/pools.ts';
import { type Manifest, NAMESPACE } from '../../../../shared/node/kube/objects.ts';
import { containerOf, csiStorage, diskTags, driverPod, inNamespace, runOnControlPlane } from '../../addons/csi.ts';
import { throughProxy } from '../../addons/proxy.ts';
import { releaseObjects } from '../../addons/upstream.ts';
import { STORAGE_RELEASES } from '../../components/storage-releases.ts';
import { bootDiskOf } from './machines.ts';
import { HONOURS } from './questions.ts';

const HOME = 'gce-pd-csi-driver';
const KEY_VOLUME = 'cloud-sa-volume';

interface ImageTag {
  name: string;
  newName?: string;
  newTag: string;
}

async function objects(answers: Answers): Promise<Manifest[]> {
  const upstream = await releaseObjects('persistentDisk', ...STORAGE_RELEASES.persistentDisk.files);
  const tags = upstream.flatMap(({ imageTag }) => (imageTag ? [imageTag as ImageTag] : []));
  const all = upstream.filter(({ imageTag, metadata }) => !imageTag && !metadata.name.endsWith('-win'));

  const controller = runOnControlPlane(all, 'csi-gce-pd-controller');
  // It removes a taint that only GKE sets.
  controller.containers = controller.containers.filter(({ name }) => name !== 'taint-controller');
  controller.volumes = controller.volumes.filter(({ name }) => name !== KEY_VOLUME);
  const plugin = containerOf(controller, 'gce-pd-driver');
  plugin.env = plugin.env?.filter(({ name }) => name !== 'GOOGLE_APPLICATION_CREDENTIALS');
  plugin.volumeMounts = plugin.volumeMounts?.filter(({ name }) => name !== KEY_VOLUME);
  throughProxy(plugin, answers);
  containerOf(controller, 'csi-attacher').args.push('--max-grpc-log-length=10000', '--default-fstype=ext4');

  for (const container of [...controller.containers, ...driverPod(all, 'csi-gce-pd-node').containers]) {
    const tag = tags.find(({ name }) => name === container.image);
    if (!tag) throw new Error(`Upstream's manifest has no tag for ${container.image}`);
    container.image = `${tag.newName ?? tag.name}:${tag.newTag}`;
  }
  const labels = { 'pod-security.kubernetes.io/enforce': 'privileged' };
  return [{ ...NAMESPACE, metadata: { name: HOME, labels } }, ...inNamespace(all, HOME)];
}

function parameters(answers: Answers): Record<string, string> {
  const pools = resolvedPools(answers, HONOURS);
  const needsHyperdisk = pools.every(({ machineType }) => bootDiskOf(machineType) === 'hyperdisk-balanced');
  const labels = diskTags(answers).join(',');
  return { type: needsHyperdisk ? 'hyperdisk-balanced' : 'pd-balanced', ...(labels && { labels }) };
}

export const driver = csiStorage({
  title: 'Persistent Disk CSI driver',
  volumes: 'encrypted Compute Engine disks',
  // Not every release has an image, so upstream's manifests name an earlier one.
  version: () => 'v1.26.0',
  provisioner: 'pd.csi.storage.gke.io',
  parameters,
  shown: { type: 'type' },
  objects,
});
