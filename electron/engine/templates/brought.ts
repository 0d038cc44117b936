// Which add-ons someone else's template brings, as far as the names in it tell.
import { groupOf, type Manifest } from '../../../shared/node/kube/objects.ts';
import { textsIn } from './objects.ts';

const SIGNS = {
  network: /calico|cilium|flannel|antrea|weave-net|kindnet|kube-router|kube-ovn/i,
  cloudController: /cloud-controller-manager|cloud-provider-|-ccm\b/i,
  storage: /CSIDriver|StorageClass|-csi\b/i,
};

export type Role = keyof typeof SIGNS;

/** ClusterResourceSets and HelmChartProxies. */
export const addonSets = (objects: readonly Manifest[]): Manifest[] =>
  objects.filter((object) => groupOf(object) === 'addons.cluster.x-k8s.io');

/** It looks in what the template's sets deliver, and in the files and commands of its machines. */
export function broughtBy(objects: readonly Manifest[]): Role[] {
  const sets = addonSets(objects);
  const delivered = sets
    .flatMap(({ spec }) => (spec as { resources?: { kind?: string; name?: string }[] } | undefined)?.resources ?? [])
    .flatMap((ref) => objects.filter(({ kind, metadata }) => kind === ref?.kind && metadata.name === ref.name))
    .map(textsIn);
  const machines = objects.filter(({ kind }) => kind.startsWith('Kubeadm'));
  const text = JSON.stringify([delivered, [...sets, ...machines].map(({ spec }) => spec)], (key, value: unknown) =>
    // These hold the cluster's own name, which may be any word.
    /^(?:clusterSelector|clusterName|infrastructureRef|metadata|contentFrom)$/.test(key) ? undefined : value,
  );
  return (Object.keys(SIGNS) as Role[]).filter((role) => SIGNS[role].test(text));
}
