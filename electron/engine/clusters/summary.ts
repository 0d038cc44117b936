import { existsSync } from 'node:fs';
import type { CloudSummary, ClusterState, ClusterSummary } from '../../../shared/common/clusters.ts';
import { InputError, toFailure } from '../../../shared/common/errors.ts';
import {
  isActive,
  type Operation,
  OPERATIONS,
  type ProcessHealth,
  type RunSnapshot,
} from '../../../shared/common/runs.ts';
import { findPlatform, platformNamed } from '../platforms/index.ts';
import type { Host, HostStatus } from '../platforms/platform.ts';
import { asInterrupted, latestRun } from '../runs/run-store.ts';
import { clusterNames, type ClusterRecord, ClusterStore } from './store.ts';

const WHILE_BUSY: Partial<Record<Operation, ClusterState>> = {
  create: 'creating',
  start: 'starting',
  stop: 'stopping',
  delete: 'deleting',
  'scale-cluster': 'scaling',
  'upgrade-cluster': 'upgrading',
  reconcile: 'reconciling',
  move: 'moving',
  restore: 'creating',
};

const UNFINISHED: Partial<Record<ClusterRecord['phase'], ClusterSummary['unfinished']>> = {
  creating: 'create',
  scaling: 'scale-cluster',
  upgrading: 'upgrade-cluster',
  moving: 'move',
  deleting: 'delete',
};

export function hostOf(store: ClusterStore, { answers }: ClusterRecord): Host {
  const { host, info } = platformNamed(answers.platform);
  if (host) return host(store.folder, store.name);
  throw new InputError(
    'not-local',
    `"${store.name}" runs on ${info.title}, and that is only for a cluster on this machine.`,
    {
      remedy:
        'A cloud cluster runs until it is deleted, and pulls its images from a registry. `slipway cluster scale` makes it smaller.',
    },
  );
}

export function isInCloud({ answers }: ClusterRecord): boolean {
  return !findPlatform(answers.platform)?.host;
}

/** Also tells for a cluster whose record is unreadable. */
export function mayBeInCloud(store: ClusterStore): Promise<boolean> {
  return store.record().then(isInCloud, () => existsSync(store.inputs));
}

export function isHealthy({ phase, processes }: HostStatus): boolean {
  return phase === 'ready' && processes.every(({ state }) => state === 'healthy');
}

/** A cluster reports on its programs only every few seconds, and not at all once it is frozen itself. */
export async function observedStatus(host: Host): Promise<HostStatus> {
  const status = await host.status();
  if (status.phase !== 'ready' || (await host.answers())) return status;
  const processes = status.processes.map((process): ProcessHealth => {
    if (process.state !== 'healthy') return process;
    const isSilent = process.name.endsWith('kube-apiserver');
    return isSilent
      ? { ...process, state: 'unhealthy', detail: 'It does not answer.' }
      : { ...process, state: 'unknown' };
  });
  return { ...status, processes };
}

export function unfinishedOf({ phase }: ClusterRecord): ClusterSummary['unfinished'] {
  return UNFINISHED[phase];
}

export async function lastRunOf(store: ClusterStore): Promise<RunSnapshot | undefined> {
  const run = await latestRun(store.runs);
  if (!run || !isActive(run.status) || (await store.lock.holder())) return run;
  // A run saves its outcome before it lets go of the lock, so a second look tells whether it just ended.
  const again = await latestRun(store.runs);
  return again?.id === run.id && isActive(again.status) ? asInterrupted(again) : again;
}

async function busyOf(store: ClusterStore): Promise<ClusterSummary['busy']> {
  const holder = await store.lock.holder();
  const operation = OPERATIONS.find((known) => known === holder?.purpose);
  return holder && operation && { operation, pid: holder.owner.pid };
}

async function stateOf(
  store: ClusterStore,
  record: ClusterRecord,
  status: HostStatus | undefined,
): Promise<Pick<ClusterSummary, 'state' | 'failure' | 'unfinished'>> {
  const unfinished = unfinishedOf(record);
  if (unfinished) {
    const failure = (await lastRunOf(store))?.failure;
    return { state: failure ? 'failed' : 'interrupted', failure, unfinished };
  }
  if (!status) return { state: record.phase === 'moved' ? 'moved' : 'provisioned' };
  if (status.phase === 'stopped') return { state: 'stopped' };
  return { state: isHealthy(status) ? 'running' : 'degraded' };
}

function cloudSummary({ answers, secrets = 'file', submitted, movedTo }: ClusterRecord): CloudSummary {
  const { controlPlanes, variables, template } = answers;
  return { controlPlanes, variables, hasOwnTemplate: template !== undefined, secrets, mayCost: submitted, movedTo };
}

export async function summarise(store: ClusterStore): Promise<ClusterSummary> {
  const { name } = store;
  const busy = await busyOf(store);
  const busyState = busy && WHILE_BUSY[busy.operation];
  try {
    const record = await store.record();
    const host = platformNamed(record.answers.platform).host?.(store.folder, name);
    const status = host && (await (busyState ? host.status() : observedStatus(host)));
    const { platform, kubernetesVersion, workers } = record.answers;
    return {
      name,
      ...(busyState ? { state: busyState } : await stateOf(store, record, status)),
      platform,
      kubernetesVersion,
      nodes: workers,
      createdAt: record.createdAt,
      endpoint: status?.endpoint ?? record.endpoint,
      cloud: status ? undefined : cloudSummary(record),
      kubeconfig: existsSync(store.kubeconfig) ? store.kubeconfig : undefined,
      busy,
      processes: !status || status.phase === 'stopped' ? [] : status.processes,
    };
  } catch (error) {
    if (busyState) return { name, state: busyState, busy, processes: [] };
    return { name, state: 'unreadable', failure: toFailure(error), processes: [] };
  }
}

export async function listClusters(): Promise<ClusterSummary[]> {
  const summaries = await Promise.all((await clusterNames()).map((name) => summarise(new ClusterStore(name))));
  // One may have been deleted while we read it.
  return summaries.filter(({ failure }) => failure?.code !== 'no-such-cluster');
}
