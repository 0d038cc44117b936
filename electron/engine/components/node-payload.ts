// All that a bare host is sent to become a node.
import { basename } from 'node:path';
import { InputError, SlipwayError } from '../../../shared/common/errors.ts';
import { Semaphore } from '../../../shared/node/async/semaphore.ts';
import { CPU, os } from '../../../shared/node/os/index.ts';
import { cacheEntry } from './cache.ts';
import { sha256 } from './hash.ts';
import { componentFile, componentFolder } from './index.ts';
import type { Job } from './install/job.ts';
import { missingComponents } from './install/missing.ts';
import { NODE_FOLDERS } from './node-layout.ts';
import { type Made, type PayloadFile, type PayloadImages, readMade } from './node-made.ts';
import {
  type ComponentName,
  DEFAULT_NODE_VERSION,
  holderOf,
  isRelease,
  NODE_SERIES,
  PINS,
  releaseNamed,
} from './pins.ts';
import { recordedHash } from './receipt.ts';

export type { PayloadFile, PayloadImages };

export type NodeCpu = 'amd64' | 'arm64';

export interface PayloadRequest {
  /** Of Kubernetes, such as v1.34.3. */
  version: string;
  cpu: NodeCpu;
  role: 'control-plane' | 'worker';
  /** The control planes hold the cluster's address themselves, so they need keepalived. */
  virtualIp?: boolean;
}

export interface NodePayload {
  files: PayloadFile[];
  images: PayloadImages[];
  /** The name that containerd's configuration must give as its sandbox image. */
  pauseImage: string;
}

/** Raise it when `makePayload` makes something different from the same components. */
const REVISION = 1;

/** Every host asks at once. The first packs and hashes, and the others then find that done. */
const packing = new Semaphore(1);

/** The components that the payloads of one version are made from. */
export function nodeComponents(version: string): ComponentName[] {
  if (nodeProblem({ version })) return [];
  return ['etcd', 'kubernetes', 'containerd', 'cni', 'images', 'node-tools', releaseNamed(version)];
}

/** Why there can be no payload for that version or CPU, as far as is known without fetching anything. */
export function nodeProblem({ version, cpu }: { version?: string; cpu?: string }): InputError | undefined {
  if (!os.isLinux) {
    const remedy = 'Run Slipway on a Linux computer that has the same CPU as the hosts.';
    return new InputError('unsupported', "The hosts' programs can be made only on Linux.", { remedy });
  }
  if (cpu !== undefined && cpu !== CPU.go) {
    const message = `The host's CPU is ${cpu}, and Slipway has programs only for this computer's, ${CPU.go}.`;
    return new InputError('unsupported', message, { remedy: `Use ${CPU.go} hosts, or run Slipway on ${cpu} Linux.` });
  }
  if (version === undefined) return undefined;
  const { oldest, newest } = NODE_SERIES;
  const minor = Number(/^v1\.(\d+)\./.exec(version)?.[1]);
  if (isRelease(releaseNamed(version)) && minor >= oldest && minor <= newest) return undefined;
  return new InputError('invalid-version', `Slipway cannot install Kubernetes ${version} on hosts.`, {
    remedy: `Give a release of v1.${oldest} to v1.${newest}, such as ${DEFAULT_NODE_VERSION}.`,
  });
}

/** Fetches, builds and packs what the cache lacks, and checks every file against its hash. */
export async function nodePayload(request: PayloadRequest, job: Job): Promise<NodePayload> {
  const { version, role, virtualIp } = request;
  const problem = nodeProblem(request);
  if (problem) throw problem;
  // The release comes first, so that one which does not exist fails at once.
  for (const name of missingComponents(nodeComponents(version)).toReversed()) {
    const { installComponent } = await import('./install/index.ts');
    const report: Job['report'] = (progress) => job.report({ ...progress, activity: `${name}: ${progress.activity}` });
    await installComponent(name, { signal: job.signal, report });
  }

  const isControlPlane = role === 'control-plane';
  const file = async (name: ComponentName, path: string, folder: string): Promise<PayloadFile> => ({
    path: `${folder}/${basename(path)}`,
    source: await componentFile(name, path, job.signal),
    sha256: (await recordedHash(componentFolder(name), path)) ?? '',
    mode: 0o755,
  });
  const kubernetes = ['bin/kubeadm', 'bin/kubelet', ...(isControlPlane ? ['bin/kubectl'] : [])];
  const made = await packing.run(() => madeFor(version, job), job.signal);
  const programs = await Promise.all([
    ...kubernetes.map((path) => file(holderOf(version, path), path, NODE_FOLDERS.bin)),
    ...PINS.containerd.files.map((path) => file('containerd', path, NODE_FOLDERS.bin)),
    ...PINS.cni.files.map((path) => file('cni', path, NODE_FOLDERS.cni)),
  ]);
  const { everyNode, controlPlane, keepalived } = made.images;
  return {
    files: [...programs, ...made.files],
    images: [everyNode, ...(isControlPlane ? [controlPlane, ...(virtualIp ? [keepalived] : [])] : [])],
    pauseImage: made.pauseImage,
  };
}

async function madeFor(version: string, job: Job): Promise<Made> {
  const builds = nodeComponents(version).map((name) => basename(componentFolder(name)));
  const folder = cacheEntry('payloads', version, sha256(JSON.stringify([REVISION, builds])).slice(0, 10));
  const found = await readMade(folder, job.signal);
  if (found) return found;
  const { fillCacheEntry } = await import('./install/staging.ts');
  const { makePayload } = await import('./recipes/node-payload.ts');
  const isReady = async (): Promise<boolean> => (await readMade(folder, job.signal)) !== undefined;
  await fillCacheEntry({ folder, isReady, make: (context) => makePayload(version, context) }, job);
  const made = await readMade(folder, job.signal);
  if (made) return made;
  throw new SlipwayError('component-damaged', `${folder} was damaged as soon as it was written.`, {
    remedy: 'Check the disk that holds it, then try again.',
  });
}
