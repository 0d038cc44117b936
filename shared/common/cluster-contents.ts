// The load balancers and volumes of a cluster. Cluster API does not know of them, so a delete must handle them itself.

export const VOLUME_CHOICES = ['keep', 'destroy'] as const;
export type VolumeChoice = (typeof VOLUME_CHOICES)[number];

/** A PersistentVolume. */
export interface ClusterVolume {
  uid: string;
  name: string;
  /** As `namespace/name`. */
  claim?: string;
  size?: string;
  /** The cloud's id of its disk. */
  id?: string;
  /** What the disk is deleted with, such as `the resource group demo`. Such a volume cannot be kept. */
  goesWith?: string;
  /** The cluster did not make its disk, so no driver destroys it. */
  isStatic?: boolean;
  /** It is a folder on one of the user's own hosts, and `id` is `NODE:PATH`. */
  isOnHost?: boolean;
}

/** Something in the cloud that may cost money. */
export interface CloudResource {
  kind: 'load-balancer' | 'volume' | 'snapshot';
  /** Its name in Kubernetes, as `namespace/name` where it has a namespace. */
  name: string;
  /** The cloud's id of it, or a load balancer's address. */
  id?: string;
}

export interface Leftover extends CloudResource {
  why: string;
}

export interface ClusterContents {
  /** The load balancers of the cluster's Services. */
  loadBalancers: CloudResource[];
  volumes: ClusterVolume[];
  /** What no delete removes. */
  staying: Leftover[];
  /** Why the lists may lack something, as a sentence. */
  unchecked?: string;
}

export interface DeletePreview extends ClusterContents {
  canKeep: boolean;
  /** Only on the user's own hosts: where on each the volumes' folders are. */
  hostFolder?: string;
}

/** The result of a delete. */
export interface DeletionReport {
  destroyed: ClusterVolume[];
  left: Leftover[];
  unchecked?: string;
  /** Only on the user's own hosts: where on each the volumes' folders are. */
  hostFolder?: string;
}

export const NO_CONTENTS: ClusterContents = { loadBalancers: [], volumes: [], staying: [] };

export const RESOURCE_NOUNS: Record<CloudResource['kind'], string> = {
  'load-balancer': 'Load balancer',
  volume: 'Volume',
  snapshot: 'Snapshot',
};

export function describeVolume({ name, claim, size, id, goesWith, isStatic }: ClusterVolume): string {
  const note = goesWith ? `goes with ${goesWith}` : isStatic && 'not made by the cluster, so never destroyed';
  const facts = [size, id ?? (claim && name), note].filter(Boolean).join(', ');
  return facts ? `${claim ?? name} (${facts})` : name;
}

export function describeResource({ name, id }: CloudResource): string {
  return id ? `${name} (${id})` : name;
}

export function describeLeftover(leftover: Leftover): string {
  return `${RESOURCE_NOUNS[leftover.kind]} ${describeResource(leftover)}: ${leftover.why}`;
}

/** A heading and an indented line for each item, or nothing where there are none. */
export function listed(heading: string, items: readonly string[]): string[] {
  return items.length > 0 ? [heading, ...items.map((item) => `  ${item}`)] : [];
}

/** What follows `unchecked` before a delete. */
export function describeUnchecked({ hostFolder }: Pick<DeletePreview, 'hostFolder'>): string {
  return hostFolder
    ? `Any that it has stay in ${hostFolder} on its hosts, unless you choose to destroy them.`
    : 'Any that it has may be lost with it, or stay and cost money.';
}

/** The heading of a report's `left`, and what follows its `unchecked`. */
export function reportWording({
  hostFolder,
}: Pick<DeletionReport, 'hostFolder'>): Record<'left' | 'unchecked', string> {
  if (hostFolder) {
    return {
      left: 'These stay on its hosts until you remove them there',
      unchecked: `Any that were not destroyed are in ${hostFolder} on its hosts.`,
    };
  }
  return {
    left: 'These are left in its cloud, and may cost money until you remove them there',
    unchecked: 'Any that it had may be left in its cloud, and cost money.',
  };
}
