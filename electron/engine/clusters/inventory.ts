// Asks a cluster's own API server what it has made in its cloud.
import { existsSync } from 'node:fs';
import {
  type CloudResource,
  type ClusterContents,
  type ClusterVolume,
  type Leftover,
  NO_CONTENTS,
} from '../../../shared/common/cluster-contents.ts';
import { messageOf } from '../../../shared/common/errors.ts';
import { hasStatus, type Kube } from '../../../shared/node/kube/client.ts';
import type { Node } from '../../../shared/node/kube/core-types.ts';
import { connectWithKubeconfig, listContexts } from '../../../shared/node/kube/load-kubeconfig.ts';
import { type Kind, type KubeObject, NODE, SERVICE } from '../../../shared/node/kube/objects.ts';
import {
  diskIdOf,
  folderOf,
  isOnNodes,
  PROVISIONED_BY,
  VOLUME,
  type Volume,
  volumeSummary,
} from '../../../shared/node/kube/volumes.ts';
import { findPlatform } from '../platforms/index.ts';
import type { DiskHolder } from '../platforms/platform.ts';
import type { ClusterStore } from './store.ts';

const INGRESS: Kind = { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' };
const SNAPSHOT: Kind = { apiVersion: 'snapshot.storage.k8s.io/v1', kind: 'VolumeSnapshotContent' };
const ANSWER_LIMIT_MS = 5000;
const LIST_LIMIT_MS = 30_000;

/** A Service or an Ingress. */
interface Exposed extends KubeObject {
  spec?: { type?: string; clusterIP?: string };
  status?: { loadBalancer?: { ingress?: { hostname?: string; ip?: string }[] } };
}

interface Snapshot extends KubeObject {
  status?: { snapshotHandle?: string };
}

/** What decides the fate of a cluster's disks. */
export interface DiskPlaces {
  holders: readonly DiskHolder[];
  /** On the user's own hosts, whose disks outlive the cluster: the one folder of volumes that a delete can remove. */
  hostFolder?: string;
}

export interface Inventory {
  contents: ClusterContents;
  /** The objects behind `contents`. */
  loadBalancers: KubeObject[];
  volumes: Volume[];
}

function addressesOf({ status }: Exposed): string[] {
  return (status?.loadBalancer?.ingress ?? []).flatMap(({ hostname, ip }) => hostname ?? ip ?? []);
}

function loadBalancerOf(exposed: Exposed): CloudResource {
  const { namespace, name, annotations } = exposed.metadata;
  const id = annotations?.['loadbalancer.openstack.org/load-balancer-id'] ?? addressesOf(exposed)[0];
  return { kind: 'load-balancer', name: `${namespace}/${name}`, id };
}

function volumeOf(volume: Volume, { holders, hostFolder }: DiskPlaces): ClusterVolume {
  const id = diskIdOf(volume);
  if (hostFolder && isOnNodes(volume)) {
    const folder = folderOf(volume);
    const place = folder ? `${folder.node ?? 'any host'}:${folder.path}` : id;
    const isStatic = !folder?.path.startsWith(`${hostFolder}/`);
    return { ...volumeSummary(volume), id: place, isStatic, isOnHost: true };
  }
  const holder = holders.find(({ holds }) => id && holds(id));
  const goesWith = isOnNodes(volume) ? 'the nodes’ own disks' : holder?.title;
  const isStatic = !volume.metadata.annotations?.[PROVISIONED_BY];
  return { ...volumeSummary(volume), id, goesWith, isStatic };
}

/** An Ingress at an address that is no Service's and no node's has a load balancer of its own. */
function ingressLeftovers(ingresses: Exposed[], services: Exposed[], nodes: Node[]): Leftover[] {
  const inCluster = new Set([
    ...services.flatMap((service) => [service.spec?.clusterIP, ...addressesOf(service)]),
    ...nodes.flatMap(({ status }) => status?.addresses ?? []).map(({ address }) => address),
  ]);
  return ingresses
    .filter((ingress) => addressesOf(ingress).some((address) => !inCluster.has(address)))
    .map((ingress) => ({ ...loadBalancerOf(ingress), why: 'an Ingress controller made it' }));
}

export async function takeInventory(kube: Kube, places: DiskPlaces, signal: AbortSignal): Promise<Inventory> {
  const list = async <Item extends KubeObject>(kind: Kind): Promise<Item[]> =>
    (await kube.list<Item>(kind, undefined, signal)).items;
  const [services, volumes, ingresses, snapshots] = await Promise.all([
    list<Exposed>(SERVICE),
    list<Volume>(VOLUME),
    list<Exposed>(INGRESS),
    list<Snapshot>(SNAPSHOT).catch((error: unknown) => (hasStatus(error, 404) ? [] : messageOf(error))),
  ]);
  // On the user's own hosts no cloud makes load balancers, so they end with the cluster.
  const inCloud = places.hostFolder === undefined;
  const loadBalancers = inCloud ? services.filter(({ spec }) => spec?.type === 'LoadBalancer') : [];
  const staying = inCloud && ingresses.length > 0 ? ingressLeftovers(ingresses, services, await list<Node>(NODE)) : [];
  // Their conversion webhook may be down, which must not hide the volumes.
  if (typeof snapshots === 'string') staying.push({ kind: 'snapshot', name: 'any', why: `not listed (${snapshots})` });
  for (const { metadata, status } of typeof snapshots === 'string' ? [] : snapshots) {
    const id = status?.snapshotHandle;
    if (id && !places.holders.some(({ holds }) => holds(id)))
      staying.push({ kind: 'snapshot', name: metadata.name, id, why: 'a delete leaves snapshots alone' });
  }
  const contents = {
    loadBalancers: loadBalancers.map(loadBalancerOf),
    volumes: volumes.map((volume) => volumeOf(volume, places)),
    staying,
  };
  return { contents, loadBalancers, volumes };
}

/** Users point KUBECONFIG at this file, so its current context may by now be another cluster's. */
export async function connectToOwn(store: ClusterStore): Promise<Kube> {
  const record = await store.record();
  const host = findPlatform(record.answers.platform)?.host?.(store.folder, store.name);
  const { endpoint = '' } = (await host?.status()) ?? record;
  const own = (await listContexts(store.kubeconfig)).filter(
    ({ server }) => server && URL.parse(server)?.origin === URL.parse(endpoint)?.origin,
  );
  const context = own.find(({ current }) => current) ?? own[0];
  if (!context) throw new Error(`${store.kubeconfig} has no context for its API server.`);
  return connectWithKubeconfig(store.kubeconfig, context.name);
}

/** One try, which ends soon if the cluster is silent. Only an abort of `signal` makes it throw. */
export async function lookInto(store: ClusterStore, places: DiskPlaces, signal: AbortSignal): Promise<ClusterContents> {
  const unchecked = (why: string): ClusterContents => ({
    ...NO_CONTENTS,
    unchecked: `Slipway could not check "${store.name}" for ${places.hostFolder ? '' : 'load balancers and '}volumes. ${why.replace(/\.?$/, '.')}`,
  });
  if (!existsSync(store.kubeconfig)) return unchecked('It has no kubeconfig');
  const slow = new AbortController();
  const limited = AbortSignal.any([signal, slow.signal]);
  const giveUp = (): void => slow.abort(new Error('Its API server did not answer in time'));
  let limit = setTimeout(giveUp, ANSWER_LIMIT_MS);
  try {
    const kube = await connectToOwn(store);
    await kube.request('/version', { signal: limited });
    clearTimeout(limit);
    limit = setTimeout(giveUp, LIST_LIMIT_MS);
    return (await takeInventory(kube, places, limited)).contents;
  } catch (error) {
    signal.throwIfAborted();
    return unchecked(messageOf(error));
  } finally {
    clearTimeout(limit);
  }
}
