// What one reconcile works with, and how it writes to objects that core changes meanwhile.
import { Kube, retryOnConflict } from '../../shared/node/kube/client.ts';
import type { Cluster } from '../../shared/node/kube/cluster-api.ts';
import { certificateConnection } from '../../shared/node/kube/connection.ts';
import {
  type DataObject,
  type KubeObject,
  reference,
  SECRET,
  textIn,
  type WithConditions,
} from '../../shared/node/kube/objects.ts';
import { retryTransient } from '../../shared/node/kube/retry.ts';
import type { SSHCluster } from '../../electron/engine/platforms/ssh/crds.ts';
import { issue, type KeyPair } from '../../electron/engine/system/certificates.ts';
import { type Condition, pausedCondition, report } from '../contract.ts';
import type { Hosts } from './hosts.ts';

export const FINALIZER = 'ssh.cluster.x-k8s.io/cleanup';

export interface Machine extends KubeObject {
  spec: { version?: string; bootstrap?: { dataSecretName?: string } };
}

export interface Scope {
  kube: Kube;
  hosts: Hosts;
  /** Aborts when the object is paused, or its deletion begins. */
  signal: AbortSignal;
}

export interface ClusterScope extends Scope {
  cluster: Cluster;
  infrastructure: SSHCluster;
}

/** The id that marks a host as this cluster's. */
export function ownerOf({ spec, metadata }: SSHCluster): string {
  return spec.owner ?? metadata.uid ?? metadata.name;
}

export function isAnnotated(name: string, ...objects: KubeObject[]): boolean {
  return objects.some(({ metadata }) => metadata.annotations?.[name] !== undefined);
}

/** Gives `write` the object as it is now, and again after a conflict. An object that has gone is left alone. */
export async function withLatest<Held extends KubeObject>(
  { kube, signal }: Scope,
  object: Held,
  write: (latest: Held) => Promise<unknown>,
): Promise<void> {
  const attempt = async (): Promise<void> => {
    const latest = await kube.find<Held>(object, signal);
    if (latest) await write(latest);
  };
  await retryTransient(() => retryOnConflict(attempt), signal);
}

export function reportReady(scope: Scope, object: WithConditions, ready: Condition, fields?: object): Promise<void> {
  return withLatest(scope, object, (latest) => report(scope.kube, latest, [ready, pausedCondition(false)], fields));
}

export async function secretOf({ kube, cluster, signal }: ClusterScope, name: string): Promise<DataObject> {
  const secret = await kube.find<DataObject>(reference(SECRET, name, cluster.metadata.namespace), signal);
  if (!secret) throw new Error(`There is no Secret ${name}.`);
  return secret;
}

/** The cluster's own certificate authority, or its etcd's. */
export async function authorityOf(scope: ClusterScope, purpose: 'ca' | 'etcd'): Promise<KeyPair> {
  const secret = await secretOf(scope, `${scope.cluster.metadata.name}-${purpose}`);
  return { cert: textIn(secret, 'tls.crt') ?? '', key: textIn(secret, 'tls.key') ?? '' };
}

/** The administrator's client for the cluster that the hosts make up. */
export async function workloadClient(scope: ClusterScope): Promise<Kube> {
  const ca = await authorityOf(scope, 'ca');
  const { host, port } = scope.infrastructure.spec.controlPlaneEndpoint ?? {};
  const admin = await issue(ca, { name: 'ssh-provider', group: 'system:masters' });
  return new Kube(certificateConnection({ server: `https://${host}:${port}`, ca: ca.cert, ...admin }));
}
