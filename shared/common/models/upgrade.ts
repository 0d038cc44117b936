// An upgrade as the window and the command line show it.

export interface UpgradeChange {
  role: 'workload' | 'operator';
  kind: string;
  name: string;
  /** Absent for a workload that has no agent in it yet. */
  fromImage?: string;
  toImage: string;
  /** Set when the operator moves to today's layout, and runs on this image from then on. */
  baseImage?: string;
  /** How many pods are replaced. */
  pods: number;
}

export interface UpgradePlan {
  server: string;
  model: string;
  application?: string;
  madeBy: 'slipway' | 'juju';
  fromVersion: string;
  toVersion: string;
  downgrade: boolean;
  /** In the order in which they are made. Empty when all is at that version already. */
  changes: UpgradeChange[];
  notes: string[];
}
