import { useEffect } from 'react';
import { create } from 'zustand';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import type { Failure } from '../../shared/common/errors.ts';
import type { AppInfo } from '../../shared/common/ipc/contract.ts';
import type { PlatformInfo } from '../../shared/common/platforms.ts';
import type { RunSnapshot } from '../../shared/common/runs.ts';
import { call } from './bridge.ts';

/** A copy of what the main process knows. Each part is absent until it first arrives. */
interface AppState {
  info?: AppInfo;
  clusters?: ClusterSummary[];
  ownRuns?: RunSnapshot[];
  /** Why the other parts will not arrive. */
  failure?: Failure;
}

export const useApp = create<AppState>(() => ({}));

/** Call it again after a provider is added or removed, which changes the platforms. */
export async function refreshInfo(): Promise<void> {
  const result = await call('app.info', undefined);
  useApp.setState(result.ok ? { info: result.value } : { failure: result.failure });
}

export function useCluster(name: string): ClusterSummary | undefined {
  return useApp(({ clusters }) => clusters?.find((cluster) => cluster.name === name));
}

/** Closes the dialog once its cluster has gone, or it would open again for the next cluster of that name. */
export function useClusterOfDialog(name: string | undefined, close: () => void): ClusterSummary | undefined {
  const cluster = useCluster(name ?? '');
  const isGone = name !== undefined && !cluster;
  useEffect(() => void (isGone && close()), [isGone, close]);
  return cluster;
}

export function usePlatform(id: string | undefined): PlatformInfo | undefined {
  return useApp(({ info }) => info?.platforms.find((platform) => platform.id === id));
}
