import type { Answers, FieldProblem } from '../../../shared/common/answers.ts';
import type { CheckResult } from '../../../shared/common/checks.ts';
import type { ClusterVolume } from '../../../shared/common/cluster-contents.ts';
import type { Failure } from '../../../shared/common/errors.ts';
import type { PlatformInfo } from '../../../shared/common/platforms.ts';
import type { ProcessHealth } from '../../../shared/common/runs.ts';
import type { ComponentName } from '../components/index.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import type { ControllerSpec } from '../system/controller-spec.ts';
import type { Cloud } from './cloud/cloud.ts';

/** What a system is started for. */
export interface SystemSetting {
  /** The state folder of one cluster, or of one bare system. */
  folder: string;
  purpose: 'build' | 'delete';
  /** With their secrets. A bare system has none. */
  answers?: Answers;
}

/** Where a cluster can be built. It has either `hosted` or `cloud`. */
export interface Platform {
  info: PlatformInfo;
  /** The variables that are read from the environment when the answers lack them. By default, all that are asked. */
  environmentVariables?: readonly string[];
  /** What is wrong with the answers, beyond what is wrong on every platform. */
  problems: (answers: Answers) => FieldProblem[];
  components: (answers: Pick<Answers, 'workers'>) => ComponentName[];
  checks: (answers: Answers) => Promise<CheckResult[]>;
  /** In the order of applying, with the Cluster last. */
  manifests: (answers: Answers) => Promise<Manifest[]>;
  /** Every controller of its system, core included. */
  controllers: (setting: SystemSetting) => Promise<ControllerSpec[]>;
  cloud?: Cloud;
  hosted?: (folder: string, name: string) => HostedCluster;
  /** Stops and removes whatever its controllers keep in `folder`. */
  sweep?: (folder: string, signal: AbortSignal) => Promise<void>;
}

export interface HostedStatus {
  /** `answering`: the API server serves its administrator. `ready`: the nodes, Services and DNS work too. */
  phase: 'stopped' | 'starting' | 'answering' | 'ready';
  endpoint?: string;
  waitingFor?: string;
  processes: ProcessHealth[];
  /** Why its last start failed. */
  failure?: Failure;
}

export interface HeldImages {
  /** The digest of each image, by its name. */
  images: Map<string, string>;
  /** The digests of their layers and other parts. An archive may leave these out. */
  blobs: Set<string>;
}

/** A cluster that runs on this machine, and so can be stopped and started. */
export interface HostedCluster {
  /** The folders whose changes change `status`. */
  statusFolders: string[];
  logFile: string;
  /** What it last reported. */
  status: () => Promise<HostedStatus>;
  /** Asks its API server now, and waits a few seconds at most. */
  answers: () => Promise<boolean>;
  /** Sets it going; `status` tells the rest. It ends with this process unless `keep` is called. */
  launch: (signal: AbortSignal) => Promise<void>;
  keep: () => Promise<void>;
  /** Writes the file again if it lacks the cluster's credentials, which `launch` may have renewed. */
  mendKubeconfig: (path: string) => Promise<void>;
  /** Keeps its data, and forgets its last failure. */
  stop: () => Promise<void>;
  /** Returns the names of the images in the archive. */
  loadImage: (archive: string, signal: AbortSignal) => Promise<string[]>;
  heldImages: (signal: AbortSignal) => Promise<HeldImages>;
  /** From its files, so also while it is stopped. */
  volumes: () => Promise<ClusterVolume[]>;
}
