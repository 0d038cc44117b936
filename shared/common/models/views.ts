// Models as the window and the command line show them.
import type { CharmInfo, ConfigValue } from './charm.ts';
import type { ApplicationRecord, ApplicationStatusRecord, UnitStatusRecord, WorkloadStatus } from './records.ts';
import type { RelationView } from './relations.ts';

/** One of our clusters, or a kubeconfig context with kubectl's defaults for what is left out. */
export type Target = { cluster: string } | { kubeconfig?: string; context?: string };

export interface ModelRef {
  target: Target;
  model: string;
}

export interface ModelSummary {
  name: string;
  uuid: string;
  /** `juju`: a real Juju made it, so it can be listed and retagged and nothing else. */
  madeBy: 'slipway' | 'juju';
  legacyLabels: boolean;
  operatorImage: string;
  version: string;
  ready: boolean;
}

/** A status as shown: what was reported, corrected by the state of the live pods. */
export type Standing = Pick<WorkloadStatus, 'status' | 'message'>;

/** A model with how it is doing: `active` when its operator is ready and no application is in trouble. */
export interface ModelOverview extends ModelSummary {
  standing: Standing;
}

/** A unit's record, corrected by the state of the live pods. A `lost` agent does not run, or cannot be heard. */
export interface UnitView extends Omit<UnitStatusRecord, 'agent'> {
  agent: { state: UnitStatusRecord['agent']['state'] | 'lost'; message: string };
}

/** A unit's PersistentVolumeClaim. It may be one that was kept when its unit went. */
export interface VolumeView {
  claim: string;
  uid: string;
  application: string;
  /** The charm's name for it. */
  storage: string;
  unit: string;
  size: string;
  storageClass?: string;
  bound: boolean;
  /** No unit needs the volume, and no pod mounts it. */
  kept: boolean;
}

export interface ApplicationView {
  name: string;
  madeBy: 'slipway' | 'juju';
  /** For a sidecar charm: the agent in its units' pods. */
  operator: { image: string; version: string; ready: boolean; problem?: string };
  /** Absent for an operator that a real Juju made. */
  wanted?: {
    charm: CharmInfo;
    config: Record<string, ConfigValue>;
    /** The image of each resource, without credentials. */
    resources: Record<string, string>;
    files: ApplicationRecord['files'];
    storage: ApplicationRecord['storage'];
    baseImage?: string;
    origin?: ApplicationRecord['origin'];
    scale: number;
    trust: boolean;
    dying: boolean;
    revision: number;
  };
  standing: Standing;
  /** Its `status` is the standing. What only a running agent can vouch for is left out while none does. */
  status?: ApplicationStatusRecord;
  units: UnitView[];
  /** Its Service. A port is written `80/tcp`. */
  service?: { address: string; ports: string[] };
  volumes?: VolumeView[];
}

export interface ModelView {
  server: string;
  /** Absent once the model is gone. */
  model?: ModelOverview;
  applications: ApplicationView[];
  relations?: RelationView[];
  /** The volumes that removed applications left behind. Absent when there are none. */
  keptVolumes?: VolumeView[];
  /** Why some records are left out: they are damaged, or a newer Slipway wrote them. */
  unreadable?: string[];
  /** Set while the API server cannot be reached; the rest is then as last seen, with every pod's state unknown. */
  problem?: string;
}
