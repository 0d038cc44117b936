// The Azure Disk CSI driver. Its controller signs in as the cloud controller does, with its machine's azure.json.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { containerOf, csiStorage, diskTags, driverPod, runOnControlPlane } from '../../addons/csi.ts';
import { throughProxy } from '../../addons/proxy.ts';
import { releaseObjects } from '../../addons/upstream.ts';
import { STORAGE_RELEASES } from '../../components/storage-releases.ts';

const { version, files } = STORAGE_RELEASES.azureDisk;

async function objects(answers: Answers): Promise<Manifest[]> {
  const all = await releaseObjects('azureDisk', ...files);
  const controller = runOnControlPlane(all, 'csi-azuredisk-controller');
  throughProxy(containerOf(controller, 'azuredisk'), answers);
  // Left to themselves, the sidecars ask whether the cluster has VolumeAttributesClass, which came in 1.34.
  for (const sidecar of controller.containers) {
    sidecar.args = sidecar.args
      .map((word) => word.replace(',VolumeAttributesClass=true', ''))
      .filter((word) => !word.endsWith('=VolumeAttributesClass=true'));
  }
  // A worker has no azure.json, so the driver reads its zone and size from labels. It reads them once, as it starts.
  const node = driverPod(all, 'csi-azuredisk-node');
  const plugin = containerOf(node, 'azuredisk');
  plugin.args = plugin.args.map((word) => word.replace(/^(--get-node-info-from-labels)=false$/, '$1=true'));
  const labelled = { matchExpressions: [{ key: 'node.kubernetes.io/instance-type', operator: 'Exists' }] };
  node.affinity = {
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [labelled] } },
  };
  return all;
}

function parameters(answers: Answers): Record<string, string> {
  const tags = diskTags(answers);
  // A tag may hold a comma, but no line break.
  return { skuName: 'StandardSSD_LRS', ...(tags.length > 0 && { tags: tags.join('\n'), tagValueDelimiter: '\n' }) };
}

export const driver = csiStorage({
  title: 'Azure Disk CSI driver',
  volumes: 'encrypted managed disks',
  version: () => version,
  provisioner: 'disk.csi.azure.com',
  parameters,
  shown: { type: 'skuName' },
  objects,
});
