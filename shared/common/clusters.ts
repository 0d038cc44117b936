import type { Pool, SecretStorage } from './answers.ts';
import type { CertificateExpiry } from './certificates.ts';
import type { Failure } from './errors.ts';
import type { PlacedHost } from './hosts.ts';
import type { Resumable } from './operations.ts';
import type { Operation } from './requests.ts';
import type { ProcessHealth } from './runs.ts';

/**
 * `creating`, `starting`, `stopping` and `deleting` mean that a run is at work now.
 * `degraded`: running, but one of its programs is not healthy, or its API server does not answer.
 * `interrupted` and `failed`: an operation did not finish; resume or delete finishes it.
 * `provisioned`: its machines exist, and nothing reconciles it, since its system is stopped.
 * `scaling`, `upgrading`, `replacing`, `renewing`, `reconciling` and `moving` mean that its system is running now.
 * `moved`: another cluster manages it, and only its kubeconfig is of use here.
 * `unreadable`: its state folder is damaged or from a newer Slipway.
 */
export type ClusterState =
  | 'creating'
  | 'starting'
  | 'running'
  | 'degraded'
  | 'stopping'
  | 'stopped'
  | 'deleting'
  | 'provisioned'
  | 'scaling'
  | 'upgrading'
  | 'replacing'
  | 'renewing'
  | 'reconciling'
  | 'moving'
  | 'moved'
  | 'interrupted'
  | 'failed'
  | 'unreadable';

export interface MachinesSummary {
  /** Upgrades and renewals keep its machines. */
  isChangedInPlace?: boolean;
  controlPlanes: number;
  /** Its answers, without the secrets. */
  variables: Record<string, string>;
  hasOwnTemplate: boolean;
  /** Who manages it since it was moved, in plain words. */
  movedTo?: string;
  pools?: Pool[];
  /** Spares included. */
  hosts?: PlacedHost[];
}

export interface CloudSummary extends MachinesSummary {
  secrets: SecretStorage;
  /** Something of it may exist in the cloud, and only this state can delete it. */
  mayCost: boolean;
}

export interface ClusterSummary {
  name: string;
  state: ClusterState;
  /** These four are absent only when the cluster is unreadable. */
  platform?: string;
  kubernetesVersion?: string;
  nodes?: number;
  createdAt?: number;
  /** The API server's address, once it has one. */
  endpoint?: string;
  /** The owner-only kubeconfig file, once there is one. */
  kubeconfig?: string;
  /** The run that holds the cluster's lock now, in this process or another. */
  busy?: { operation: Operation; pid: number };
  /** The operation that resume would finish. */
  unfinished?: Resumable;
  /** Only for a cluster whose nodes are Machines. `nodes` then counts its workers. */
  machines?: MachinesSummary;
  /** Only for a cluster in a cloud's account. */
  cloud?: CloudSummary;
  /** Only for a cluster with machines. */
  certificates?: CertificateExpiry;
  /** The version to which an unfinished upgrade may still be taken back. */
  upgradeFrom?: string;
  /** Why it is failed or unreadable. */
  failure?: Failure;
  /** The cluster's own programs, while it runs on this machine. */
  processes: ProcessHealth[];
}

export interface NodeSummary {
  name: string;
  ready: boolean;
  version: string;
  address: string;
  createdAt: number;
}

export interface PodSummary {
  namespace: string;
  name: string;
  /** As kubectl words it: `Running`, `ImagePullBackOff`, `Terminating`… */
  status: string;
  readyContainers: number;
  containers: number;
  restarts: number;
  createdAt: number;
}

/** What runs in a cluster. */
export interface Workloads {
  nodes: NodeSummary[];
  pods: PodSummary[];
  /** Set while the API server cannot be reached; the lists are then the last ones seen, and nothing in them is ready. */
  problem?: string;
}

export interface KubeContext {
  name: string;
  /** Empty if its cluster is not defined. */
  server: string;
  current: boolean;
}
