// Live views of the clusters, whichever process is working on them.
import type { ClusterSummary } from '../../../shared/common/clusters.ts';
import type { LogLine } from '../../../shared/common/logs.ts';
import type { RunSnapshot } from '../../../shared/common/runs.ts';
import { PLATFORMS } from '../platforms/index.ts';
import type { Host } from '../platforms/platform.ts';
import { followLogFiles, readLogFiles } from '../runs/log-reader.ts';
import { clustersFolder, homeFolder, locksFolder } from '../paths/folders.ts';
import { observe } from '../../../shared/node/async/observe.ts';
import { clusterNames, ClusterStore } from './store.ts';
import { lastRunOf, listClusters } from './summary.ts';

/** About 10,000 lines of each log. */
const LOG_BACKLOG_BYTES = 2 * 1024 * 1024;

/** Asks every platform, so that it needs no record, and works for a cluster that is damaged or not yet made. */
function possibleHosts(store: ClusterStore): Host[] {
  return PLATFORMS.flatMap((platform) => platform.host?.(store.folder, store.name) ?? []);
}

export function watchClusters(listener: (clusters: ClusterSummary[]) => void, signal: AbortSignal): void {
  async function folders(): Promise<string[]> {
    const stores = (await clusterNames()).map((name) => new ClusterStore(name));
    const inside = stores.flatMap((store) => [
      store.folder,
      ...possibleHosts(store).flatMap((host) => host.statusFolders),
    ]);
    return [homeFolder(), clustersFolder(), locksFolder(), ...inside];
  }
  observe({ folders, read: listClusters }, listener, signal);
}

export function watchLastRun(
  name: string,
  listener: (run: RunSnapshot | undefined) => void,
  signal: AbortSignal,
): void {
  const store = new ClusterStore(name);
  observe({ folders: () => [locksFolder(), store.runs], read: () => lastRunOf(store) }, listener, signal);
}

export function logFilesOf(name: string): string[] {
  const store = new ClusterStore(name);
  return [store.log, ...possibleHosts(store).map((host) => host.logFile)];
}

export function followLogs(name: string, listener: (lines: LogLine[]) => void, signal: AbortSignal): void {
  void followLogFiles(logFilesOf(name), LOG_BACKLOG_BYTES, listener, signal);
}

export async function* readLogs(name: string): AsyncIterable<LogLine> {
  await new ClusterStore(name).mustExist();
  yield* await readLogFiles(logFilesOf(name));
}
