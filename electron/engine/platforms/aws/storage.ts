// The Amazon EBS CSI driver. Its controller uses the control plane's instance role.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { containerOf, csiStorage, diskTags, inNamespace, runOnControlPlane } from '../../addons/csi.ts';
import { throughProxy } from '../../addons/proxy.ts';
import { named, releaseObjects } from '../../addons/upstream.ts';
import { STORAGE_RELEASES } from '../../components/storage-releases.ts';

const DRIVER = 'ebs.csi.aws.com';
/** The first minor version in which a node's limit of volumes can change. */
const MUTABLE_LIMITS = 33;

async function objects(answers: Answers): Promise<Manifest[]> {
  const all = inNamespace(await releaseObjects('ebs', ...STORAGE_RELEASES.ebs.files), 'kube-system');
  const controller = runOnControlPlane(all, 'ebs-csi-controller');
  const plugin = containerOf(controller, 'ebs-plugin');
  // So that a volume that outlives the cluster says whose it was.
  plugin.args.push(`--k8s-tag-cluster-id=${answers.name}`);
  throughProxy(plugin, answers);
  if (Number(answers.kubernetesVersion.split('.')[1]) < MUTABLE_LIMITS) {
    // As upstream's Helm chart does.
    delete (named(all, ['CSIDriver'], DRIVER).spec as Record<string, unknown>).nodeAllocatableUpdatePeriodSeconds;
    const attacher = containerOf(controller, 'csi-attacher');
    attacher.args = attacher.args.filter((word) => !word.includes('MutableCSINodeAllocatableCount'));
  }
  return all;
}

function parameters(answers: Answers): Record<string, string> {
  // The driver reads each as a Go template.
  const tags = diskTags(answers).map((tag) => tag.replaceAll('{{', '{{"{{"}}'));
  const specifications = tags.map((tag, index) => [`tagSpecification_${index + 1}`, tag] as const);
  return { type: 'gp3', encrypted: 'true', ...Object.fromEntries(specifications) };
}

export const driver = csiStorage({
  title: 'Amazon EBS CSI driver',
  volumes: 'encrypted EBS volumes',
  // Upstream tags a release before it updates the manifests, which so name the release before.
  version: () => 'v1.62.0',
  provisioner: DRIVER,
  parameters,
  shown: { type: 'type' },
  objects,
});
