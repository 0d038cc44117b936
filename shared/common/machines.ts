// A cluster's machines, as `cluster machines` and the window show them.
import type { HostRole } from './answers.ts';
import type { ClusterVolume } from './cluster-contents.ts';

/** `no-node`: it joined once, and its Node has been deleted since. `unknown`: the API server does not answer. */
export type MachineHealth = 'ready' | 'not-ready' | 'no-node' | 'joining' | 'deleting' | 'unknown';

export const HEALTH_LABELS: Record<MachineHealth, string> = {
  ready: 'Ready',
  'not-ready': 'Not ready',
  'no-node': 'Node gone',
  joining: 'Not joined',
  deleting: 'Being deleted',
  unknown: 'Unknown',
};

export const ROLE_LABELS: Record<HostRole, string> = { 'control-plane': 'Control plane', worker: 'Worker' };

export interface MachineSummary {
  name: string;
  role: HostRole;
  pool?: string;
  zone?: string;
  /** The address of the user's host that it runs on. */
  host?: string;
  /** Its provider ID, which in a cloud names the instance. */
  instance?: string;
  node?: string;
  version?: string;
  health: MachineHealth;
  /** When its Node last became ready or not ready. */
  since?: number;
  /** Those on its own disks, which go with it. */
  volumes: ClusterVolume[];
}

/** A host of the user's that no machine runs on. */
export interface SpareHost {
  address: string;
  role: HostRole;
  pool?: string;
  /** It was unreachable when its machine went, so that machine's programs and data are still on it. */
  needsCleaning: boolean;
}

export interface MachineList {
  machines: MachineSummary[];
  /** Only for a cluster on the user's own hosts. */
  spares?: SpareHost[];
  /** Why the API server cannot be asked, so that health and volumes are unknown. */
  problem?: string;
}

/** The clean spares that can take the place of this machine, in the order in which they are taken. */
export function sparesFor({ role, pool }: MachineSummary, spares: readonly SpareHost[] = []): SpareHost[] {
  return spares.filter((spare) => !spare.needsCleaning && spare.role === role && spare.pool === pool);
}
