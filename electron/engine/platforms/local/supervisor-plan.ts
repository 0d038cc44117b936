// What the host tells the node supervisor inside a local cluster, and what the supervisor reports back.
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { CertificateAccess } from '../../../../shared/node/kube/connection.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import type { Command } from '../../../../shared/node/process/child.ts';
import type { TlsAccess } from '../../../../shared/node/process/probe.ts';
import { FailureSchema, ProcessHealthSchema } from '../../runs/run-store.ts';
import { StoredFormat } from '../../../../shared/node/storage/stored.ts';

export interface Program extends Command {
  name: string;
  health: { url: string; tls?: TlsAccess } | { socket: string };
}

/** `early` goes in as soon as the API server answers, and `late` once it is ready. */
export type Addons = Record<'early' | 'late', Manifest[]>;

export interface NodePlan {
  name: string;
  podCidr: string;
  dnsAddress: string;
  /** Whether slirp4netns has made the uplink. */
  outbound: boolean;
  containerd: Program;
  kubelet: Program;
  kubeProxy: Program;
  /** Archives to import before the kubelet starts. */
  images: string[];
  addons: Addons;
  provisioner: CertificateAccess;
}

/** Every path is as the supervisor sees it. */
export interface SupervisorPlan {
  exchange: string;
  admin: CertificateAccess;
  etcd: Program;
  apiServer: Program;
  controllerManager: Program;
  scheduler: Program;
  node?: NodePlan;
}

/** Places in a node's own filesystem. */
export const IN_NODE = {
  /** Made anew at each start, and read-only. */
  boot: '/.boot',
  exchange: '/.exchange',
  containerdRoot: '/var/lib/containerd',
  containerdSocket: '/run/containerd/containerd.sock',
  /** Written by the supervisor, which alone can tell what this filesystem supports. */
  snapshotterConfig: '/run/snapshotter.toml',
  volumes: '/var/lib/slipway/volumes',
};

export const REGISTRY_PORT = 10_500;
export const STORAGE_PROVISIONER = 'slipway.io/local';

/** The files in the one folder that both sides use while the cluster runs. */
export function exchangeFiles(exchange: string): Record<'status' | 'keep' | 'log' | 'volumes', string> {
  // While `keep` is absent, the supervisor ends with the process that launched it.
  return {
    status: join(exchange, 'status.json'),
    keep: join(exchange, 'keep'),
    log: join(exchange, 'logs', 'node.log'),
    volumes: join(exchange, 'volumes.json'),
  };
}

const SupervisorStatus = z.object({
  phase: z.enum(['starting', 'answering', 'ready']),
  waitingFor: z.optional(z.string()),
  processes: z.array(ProcessHealthSchema),
  failure: z.optional(FailureSchema),
});
export type SupervisorStatus = z.infer<typeof SupervisorStatus>;
export const supervisorStatuses = new StoredFormat(1, SupervisorStatus);

const VolumeList = z.object({
  volumes: z.array(
    z.object({ uid: z.string(), name: z.string(), claim: z.optional(z.string()), size: z.optional(z.string()) }),
  ),
});
/** The supervisor keeps this up to date, so that a stopped cluster's volumes can be named. */
export const volumeLists = new StoredFormat(1, VolumeList);
