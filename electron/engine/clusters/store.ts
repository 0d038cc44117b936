// A cluster's state folder and its record.
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { HOST_ROLES, nameProblem, SECRET_STORAGES } from '../../../shared/common/answers.ts';
import { InputError, SlipwayError } from '../../../shared/common/errors.ts';
import { UNFINISHED } from '../../../shared/common/operations.ts';
import { suggestion } from '../../../shared/common/suggestion.ts';
import { makePrivateFolder, namesIn, removeHalfWritten } from '../../../shared/node/storage/files.ts';
import { clustersFolder, locksFolder } from '../paths/folders.ts';
import { Lock, removeDeadClaims } from '../../../shared/node/storage/lock.ts';
import { sweepRuntimeFolders } from '../paths/runtime-folder.ts';
import { StoredFormat } from '../../../shared/node/storage/stored.ts';

const texts = z.record(z.string(), z.string());
const list = z.optional(z.array(z.string()));
const Pool = z.object({
  name: z.string(),
  size: z.int(),
  labels: z.optional(texts),
  taints: list,
  machineType: z.optional(z.string()),
  diskGiB: z.optional(z.int()),
  zones: list,
  spot: z.optional(z.boolean()),
  variables: z.optional(texts),
});
const HostAnswer = z.object({
  address: z.string(),
  role: z.optional(z.enum(HOST_ROLES)),
  pool: z.optional(z.string()),
  name: z.optional(z.string()),
  nodeAddress: z.optional(z.string()),
});

const Phase = z.enum(['created', 'moved', ...UNFINISHED.map(({ phase }) => phase)]);

export const ClusterRecord = z.object({
  answers: z.object({
    version: z.literal(1),
    name: z.string(),
    platform: z.string(),
    kubernetesVersion: z.string(),
    controlPlanes: z.int(),
    workers: z.int(),
    pools: z.optional(z.array(Pool)),
    hosts: z.optional(z.array(HostAnswer)),
    addons: z.optional(z.array(z.object({ name: z.string() }))),
    zones: list,
    kubernetes: z.optional(
      z.partial(
        z.object({
          featureGates: z.record(z.string(), z.boolean()),
          apiServerArgs: texts,
          controllerManagerArgs: texts,
          schedulerArgs: texts,
          kubeletArgs: texts,
        }),
      ),
    ),
    registries: z.optional(z.record(z.string(), z.object({ mirror: z.string() }))),
    proxy: z.optional(z.object({ http: z.optional(z.string()), https: z.optional(z.string()), noProxy: list })),
    authorities: list,
    tags: z.optional(texts),
    apiAllowedRanges: list,
    patches: z.optional(
      z.array(z.object({ kind: z.string(), name: z.optional(z.string()), patch: z.record(z.string(), z.unknown()) })),
    ),
    template: z.optional(z.string()),
    variables: z.record(z.string(), z.string()),
  }),
  createdAt: z.number(),
  phase: Phase,
  /** Whether Cluster API may know of it. Set before the first object is sent, and cleared after the last has gone. */
  submitted: z.boolean(),
  // The rest is for a platform with an account or with machines.
  secrets: z.optional(z.enum(SECRET_STORAGES)),
  endpoint: z.optional(z.string()),
  /** What an unfinished scale is heading for. */
  scale: z.optional(
    z.object({ workers: z.optional(z.int()), controlPlanes: z.optional(z.int()), pool: z.optional(z.string()) }),
  ),
  /** The uids of the volumes that the last scale or upgrade was allowed to destroy with their machines. */
  destroys: z.optional(z.array(z.string())),
  /** What an unfinished replace is doing. */
  replacement: z.optional(
    z.object({
      machine: z.string(),
      /** Its MachineDeployment. A control plane has none. */
      group: z.optional(z.string()),
      /** The other Machines when it began, which tell the successor apart. */
      siblings: z.array(z.string()),
      /** On the user's own hosts: the addresses of the one that it leaves, and of the one that takes over. */
      from: z.optional(z.string()),
      to: z.optional(z.string()),
      /** The uids of the volumes that may go with it. */
      destroys: z.array(z.string()),
      /** The phase to go back to. */
      interrupts: Phase,
    }),
  ),
  /** Where an unfinished upgrade began. */
  origin: z.optional(
    z.object({
      version: z.string(),
      variables: z.record(z.string(), z.string()),
      /** The machine template of the control plane and of each pool, by `Kind/name`. */
      templates: z.record(z.string(), z.string()),
      /** The control planes' kube-vip manifest, if they have Slipway's. */
      kubeVip: z.optional(z.string()),
      /** When the newest of its machines was made. */
      newestMachine: z.string(),
      /** The upgrade has gone too far to be turned. */
      isLeft: z.optional(z.boolean()),
      /** The upgrade is being taken back. */
      isReturning: z.optional(z.boolean()),
    }),
  ),
  /** When an unfinished renewal of certificates was asked for. */
  renewal: z.optional(z.string()),
  /** The earliest date among the control planes, as the last run saw it. */
  certificatesExpireAt: z.optional(z.number()),
  /** Who manages it since it was moved, in plain words. */
  movedTo: z.optional(z.string()),
});
export type ClusterRecord = z.infer<typeof ClusterRecord>;
const records = new StoredFormat(1, ClusterRecord);

/** Tells this cluster from any other of its name, such as on the hosts that it owns. A backup keeps it. */
export function clusterId({ answers, createdAt }: ClusterRecord): string {
  return `${answers.name}-${createdAt.toString(36)}`;
}

export async function clusterNames(): Promise<string[]> {
  return (await namesIn(clustersFolder())).filter((name) => !nameProblem(name));
}

/** Removes what killed runs left, on any cluster: one that died in its first or last moment leaves nothing to resume. */
export async function cleanUpKilledRuns(): Promise<void> {
  await Promise.all([removeDeadClaims(locksFolder()), sweepRuntimeFolders()]);
  for (const entry of await namesIn(clustersFolder())) {
    const name = entry.replace(/^\./, '');
    if (nameProblem(name)) continue;
    const store = new ClusterStore(name);
    if (entry !== name || existsSync(join(store.system, 'tmp'))) await store.tidy().catch(() => undefined);
  }
}

/** The state folder of the cluster called `name`, whether or not it exists. */
export class ClusterStore {
  readonly name: string;
  readonly folder: string;
  readonly system: string;
  readonly runs: string;
  readonly log: string;
  readonly kubeconfig: string;
  /** Copies of the user's template and of the files that the answers name. */
  readonly inputs: string;
  /** Outside the folder, so that it also covers making and removing it. */
  readonly lock: Lock;

  constructor(name: string) {
    const problem = nameProblem(name);
    if (problem) {
      throw new InputError('invalid-name', `${JSON.stringify(name)} is not a cluster name. ${problem}`, {
        remedy: '`slipway cluster list` shows the names.',
      });
    }
    this.name = name;
    this.folder = join(clustersFolder(), name);
    this.system = join(this.folder, 'system');
    this.runs = join(this.folder, 'runs');
    this.log = join(this.folder, 'logs', 'slipway.log');
    this.kubeconfig = join(this.folder, 'kubeconfig');
    this.inputs = join(this.folder, 'inputs');
    this.lock = new Lock(locksFolder(), name);
  }

  async exists(): Promise<boolean> {
    return (await clusterNames()).includes(this.name);
  }

  async mustExist(): Promise<void> {
    const names = await clusterNames();
    if (names.includes(this.name)) return;
    throw new InputError('no-such-cluster', `There is no cluster "${this.name}".${suggestion(this.name, names)}`, {
      remedy: '`slipway cluster list` shows the names.',
    });
  }

  async record(): Promise<ClusterRecord> {
    const path = join(this.folder, 'cluster.json');
    const record = await records.read(path);
    if (record) return record;
    await this.mustExist();
    throw new SlipwayError('state-damaged', `${path} is missing.`, {
      remedy: `Restore the file from a backup, or remove the cluster with \`slipway cluster delete ${this.name} --force\`.`,
    });
  }

  async update(change: Partial<ClusterRecord>): Promise<void> {
    await records.write(join(this.folder, 'cluster.json'), { ...(await this.record()), ...change });
  }

  /** The folder appears whole or not at all. Hold the lock. `fill` adds to it before it appears. */
  async create(record: ClusterRecord, fill?: (staging: string) => Promise<void>): Promise<void> {
    const staging = await this.#emptyStaging();
    await makePrivateFolder(staging);
    await Promise.all(['runs', 'logs'].map((part) => mkdir(join(staging, part))));
    await records.write(join(staging, 'cluster.json'), record);
    await fill?.(staging);
    await makePrivateFolder(clustersFolder());
    await rename(staging, this.folder);
  }

  /** The keys go first, and the record in one move, so that a crash leaves a cluster that can be deleted again. */
  async remove(): Promise<void> {
    await Promise.all([this.system, this.kubeconfig].map((path) => rm(path, { recursive: true, force: true })));
    const staging = await this.#emptyStaging();
    await rename(this.folder, staging);
    await rm(staging, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Hold the lock. The files of a system that was killed hold its keys. */
  async removeLeftovers(): Promise<void> {
    await Promise.all([this.folder, this.system].map(removeHalfWritten));
    await rm(join(this.system, 'tmp'), { recursive: true, force: true });
  }

  /** Removes what a killed run left, unless another run holds the lock. */
  async tidy(): Promise<void> {
    if (await this.lock.holder()) return;
    await using held = await this.lock.acquire('tidy', () => new Error('It is in use.')).catch(() => undefined);
    if (held) await Promise.all([this.#emptyStaging(), this.removeLeftovers()]);
  }

  async #emptyStaging(): Promise<string> {
    // Not a valid name, so never listed.
    const staging = join(clustersFolder(), `.${this.name}`);
    await rm(staging, { recursive: true, force: true });
    return staging;
  }
}
