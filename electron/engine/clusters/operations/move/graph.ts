// Which objects move with a cluster, and in what order. These are clusterctl's rules.
import {
  type Cluster,
  CLUSTER_NAMESPACE,
  isCluster,
  isClusterClass,
} from '../../../../../shared/node/kube/cluster-api.ts';
import { identityOf, type KubeObject } from '../../../../../shared/node/kube/objects.ts';
import { PROVIDER_LABEL } from './install/inventory.ts';

const CLUSTER_SECRET = /^(.+)-(?:kubeconfig|ca|etcd|sa|proxy|apiserver-etcd-client)$/;

interface Linked extends KubeObject {
  spec?: { clusterName?: string; topology?: { classRef?: { name: string; namespace?: string } } };
}

export function titleOf({ kind, metadata }: KubeObject): string {
  return `${kind} ${metadata.namespace ? `${metadata.namespace}/` : ''}${metadata.name}`;
}

/** Whether `object` belongs to `other` by its name or spec, with no owner reference. */
function isTiedTo(object: Linked, other: KubeObject): boolean {
  const { name, namespace, ownerReferences } = object.metadata;
  if (isClusterClass(other)) {
    const wanted = isCluster(object as KubeObject) ? object.spec?.topology?.classRef : undefined;
    return wanted?.name === other.metadata.name && (wanted.namespace ?? namespace) === other.metadata.namespace;
  }
  if (namespace !== other.metadata.namespace || !isCluster(other)) return false;
  if (object.kind === 'ClusterResourceSetBinding') return object.spec?.clusterName === other.metadata.name;
  return object.kind === 'Secret' && !ownerReferences?.length && CLUSTER_SECRET.exec(name)?.[1] === other.metadata.name;
}

export class ObjectGraph {
  readonly objects: readonly KubeObject[];
  readonly #owners = new Map<KubeObject, KubeObject[]>();
  readonly #dependants: Map<KubeObject, KubeObject[]>;

  constructor(objects: readonly KubeObject[]) {
    this.objects = objects;
    this.#dependants = new Map(objects.map((object) => [object, []]));
    const byUid = new Map(objects.map((object) => [object.metadata.uid, object]));
    const anchors = objects.filter((object) => isCluster(object) || isClusterClass(object));
    for (const object of objects) {
      const named = (object.metadata.ownerReferences ?? []).flatMap(({ uid }) => byUid.get(uid) ?? []);
      const owners = [...named, ...anchors.filter((anchor) => isTiedTo(object, anchor))];
      this.#owners.set(object, owners);
      for (const owner of owners) this.#dependants.get(owner)?.push(object);
    }
  }

  ownersOf(object: KubeObject): KubeObject[] {
    return this.#owners.get(object) ?? [];
  }

  /** `roots` and all their dependants, without going through anything in `except`. */
  below(roots: readonly KubeObject[], except: ReadonlySet<KubeObject> = new Set()): Set<KubeObject> {
    const found = new Set(roots);
    for (const owner of found)
      for (const object of this.#dependants.get(owner) ?? []) if (!except.has(object)) found.add(object);
    return found;
  }

  /** Owners before their dependants. Nothing in a group depends on another of that group. */
  groups(): KubeObject[][] {
    const placed = new Set<KubeObject>();
    const groups: KubeObject[][] = [];
    while (placed.size < this.objects.length) {
      const rest = this.objects.filter((object) => !placed.has(object));
      const group = rest.filter((object) => this.ownersOf(object).every((owner) => placed.has(owner)));
      if (group.length === 0) throw new Error(`These objects own one another: ${rest.map(titleOf).join(', ')}.`);
      for (const object of group) placed.add(object);
      groups.push(group);
    }
    return groups;
  }
}

function isProviderSetting({ apiVersion, metadata }: KubeObject): boolean {
  return (
    apiVersion === 'v1' && metadata.namespace !== CLUSTER_NAMESPACE && metadata.labels?.[PROVIDER_LABEL] !== undefined
  );
}

/**
 * A system holds one cluster, so everything in it moves, even what no Cluster owns and clusterctl would leave.
 * The exceptions are a provider's own settings, and what a garbage collector would have removed.
 */
export function objectsToMove(objects: readonly KubeObject[]): ObjectGraph {
  const graph = new ObjectGraph(objects);
  const alive = graph.below(
    objects.filter((object) => !object.metadata.ownerReferences?.length && !isProviderSetting(object)),
  );
  return new ObjectGraph(objects.filter((object) => alive.has(object)));
}

/**
 * One cluster's share of a management cluster that may hold others. `known` is the identities that went there with it.
 * `own` is the part that no other cluster can need, which is removed when it leaves.
 * Cluster-wide objects stay, as with clusterctl.
 */
export function shareOf(
  objects: readonly KubeObject[],
  cluster: Cluster,
  known: ReadonlySet<string>,
  isCopy: (object: KubeObject) => boolean,
): { graph: ObjectGraph; own: KubeObject[] } {
  const all = new ObjectGraph(objects);
  const others = objects.filter((object) => isCluster(object) && object !== cluster);
  const ours = all.below([cluster]);
  const theirs = all.below(others);
  const roots = new Set([...ours, ...objects.filter((object) => known.has(identityOf(object)) && !theirs.has(object))]);
  for (const object of roots) for (const owner of all.ownersOf(object)) if (!theirs.has(owner)) roots.add(owner);
  const share = all.below([...roots], theirs);
  const graph = new ObjectGraph(objects.filter((object) => share.has(object)));
  const global = all.below(objects.filter(({ metadata }) => !metadata.namespace));
  const isOwn = (object: KubeObject): boolean =>
    ours.has(object) ? !theirs.has(object) : others.length === 0 && isCopy(object) && !global.has(object);
  return { graph, own: graph.groups().flat().filter(isOwn) };
}
