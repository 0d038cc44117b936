import type { ClusterSummary } from '../../shared/common/clusters.ts';
import type { ContextSource } from '../../shared/common/ipc/models.ts';
import type { Target } from '../../shared/common/models/views.ts';
import { isUp } from '../cluster/cluster-state.ts';
import { fileName } from '../ui/format.ts';

export interface TargetChoice {
  key: string;
  target: Target;
  name: string;
  server: string;
  /** Where it comes from, in a few words. */
  origin: string;
  platform?: string;
}

export function targetKey(target: Target): string {
  return JSON.stringify('cluster' in target ? [target.cluster] : [target.kubeconfig, target.context]);
}

export function targetName(target: Target): string {
  return 'cluster' in target ? target.cluster : (target.context ?? 'the current context');
}

/** Our running clusters, then every context that has a server. */
export function targetChoices(clusters: ClusterSummary[], sources: ContextSource[]): TargetChoice[] {
  const ours = clusters.filter(isUp).map(({ name, endpoint = '', platform }) => ({
    target: { cluster: name },
    name,
    server: endpoint,
    origin: 'Slipway cluster',
    platform,
  }));
  const others = sources.flatMap(({ kubeconfig, contexts }) =>
    contexts
      .filter(({ server }) => server !== '')
      .map(({ name, server, current }) => ({
        target: { kubeconfig, context: name },
        name,
        server,
        origin: kubeconfig ? `Context in ${fileName(kubeconfig)}` : `${current ? 'Current ' : ''}kubectl context`,
      })),
  );
  return [...ours, ...others].map((choice) => ({ ...choice, key: targetKey(choice.target) }));
}
