// All that a bare host is sent to become a node.
import { SlipwayError } from '../../../shared/common/errors.ts';
import type { Job } from './install/job.ts';

export type NodeCpu = 'amd64' | 'arm64';

export interface PayloadRequest {
  /** Of Kubernetes, such as v1.34.3. */
  version: string;
  cpu: NodeCpu;
  role: 'control-plane' | 'worker';
  /** The control planes hold the cluster's address themselves, so they need keepalived. */
  virtualIp?: boolean;
}

export interface PayloadFile {
  /** On the host. */
  path: string;
  /** On this computer. */
  source: string;
  sha256: string;
  mode: number;
}

/** An OCI archive for `ctr images import`. */
export interface PayloadImages {
  names: string[];
  archive: string;
  sha256: string;
}

export interface NodePayload {
  files: PayloadFile[];
  images: PayloadImages[];
  /** The name that containerd's configuration must give as its sandbox image. */
  pauseImage: string;
}

export function nodePayload({ version }: PayloadRequest, _job: Job): Promise<NodePayload> {
  return Promise.reject(new SlipwayError('unavailable', `Could not get Kubernetes ${version}.`, { remedy: '' }));
}
