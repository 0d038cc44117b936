import { existsSync } from 'node:fs';
import type { CloudSummary, ClusterSummary, MachinesSummary } from '../../../shared/common/clusters.ts';
import { toFailure } from '../../../shared/common/errors.ts';
import { placedHosts } from '../../../shared/common/hosts.ts';
import { OPERATION_NAMES, OPERATIONS, UNFINISHED } from '../../../shared/common/operations.ts';
import { isActive, type ProcessHealth, type RunSnapshot } from '../../../shared/common/runs.ts';
import { allVariables } from '../../../shared/common/pools.ts';
import { platformNamed } from '../platforms/index.ts';
import type { Host, HostStatus } from '../platforms/platform.ts';
import { asInterrupted, latestRun } from '../runs/run-store.ts';
import { certificatesOf } from './certificates.ts';
import { clusterNames, type ClusterRecord, ClusterStore } from './store.ts';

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
  return UNFINISHED.find((one) => one.phase === phase)?.operation;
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
  const operation = OPERATION_NAMES.find((known) => known === holder?.purpose);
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

function machinesSummary({ answers, movedTo }: ClusterRecord): MachinesSummary {
  const { controlPlanes, template, pools } = answers;
  const variables = allVariables(answers);
  const hosts = answers.hosts && placedHosts(answers);
  return { controlPlanes, variables, hasOwnTemplate: template !== undefined, movedTo, pools, hosts };
}

function cloudSummary(record: ClusterRecord): CloudSummary {
  return { ...machinesSummary(record), secrets: record.secrets ?? 'file', mayCost: record.submitted };
}

export async function summarise(store: ClusterStore): Promise<ClusterSummary> {
  const { name } = store;
  const busy = await busyOf(store);
  const entry = busy && OPERATIONS[busy.operation];
  const busyState = entry && 'state' in entry ? entry.state : null;
  try {
    const record = await store.record();
    const { host: hostIn, machines, account } = platformNamed(record.answers.platform);
    const host = hostIn?.(store.folder, name);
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
      machines: machines && { ...machinesSummary(record), isChangedInPlace: machines.inPlace && true },
      cloud: account && cloudSummary(record),
      certificates: machines && (await certificatesOf(store, record)),
      upgradeFrom: record.origin?.isLeft ? undefined : record.origin?.version,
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
