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
  flannel: {
    module: 'github.com/flannel-io/flannel',
    version: 'v0.28.4',
    sum: 'h1:6O4wGCrCTl0Gf5BBpxfOJgOstkxZhEx3ZXzcKRopH8Q=',
    files: ['Documentation/kube-flannel.yml'],
  },
  ...STORAGE_RELEASES,
} as const satisfies Record<string, AddonRelease>;

export type ReleasedAddon = keyof typeof ADDON_RELEASES;
