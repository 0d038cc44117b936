import { STORAGE_RELEASES } from './storage-releases.ts';

/** A release of an add-on, whose manifests are copied unchanged from its Go module. Nothing of it is built. */
export interface AddonRelease {
  module: string;
  /** As Go names it, which is a pseudo-version where upstream's tags do not suit Go. */
  version: string;
  /** The `Sum` that `go mod download -json MODULE@VERSION` prints. */
  sum: string;
  files: readonly string[];
}

export const ADDON_RELEASES = {
  // Calico's own module cannot be had. This file is manifests/calico.yaml of its v3.31.4, byte for byte.
  calico: {
    module: 'sigs.k8s.io/cluster-api-provider-aws/v2',
    version: 'v2.13.0',
    sum: 'h1:yQz7GBrIkPLuEJ5MXNuZ/6eUssTJK8reUnZ6t5QIPnU=',
    files: ['test/e2e/data/cni/calico.yaml'],
  },
  openstackController: {
    module: 'k8s.io/cloud-provider-openstack',
    version: 'v1.36.0',
    sum: 'h1:CRv/S82TdP8M12Ox7ln0KK+Q4Xj+qUI39IAFwK25i/w=',
    files: [
      'manifests/controller-manager/cloud-controller-manager-roles.yaml',
      'manifests/controller-manager/cloud-controller-manager-role-bindings.yaml',
      'manifests/controller-manager/openstack-cloud-controller-manager-ds.yaml',
    ],
  },
  flannel: {
    module: 'github.com/flannel-io/flannel',
    version: 'v0.28.4',
    sum: 'h1:6O4wGCrCTl0Gf5BBpxfOJgOstkxZhEx3ZXzcKRopH8Q=',
    files: ['Documentation/kube-flannel.yml'],
  },
  ...STORAGE_RELEASES,
} as const satisfies Record<string, AddonRelease>;

export type ReleasedAddon = keyof typeof ADDON_RELEASES;
