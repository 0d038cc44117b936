// Gives a cluster its MachineHealthChecks.
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { CLUSTER_NAMESPACE, HEALTH_CHECK } from '../../../../shared/node/kube/cluster-api.ts';
import type { KubeObject } from '../../../../shared/node/kube/objects.ts';
import { healthChecks, OUR_CHECK_LABEL } from '../../platforms/kubeadm/health-checks.ts';
import type { Managed } from './managed.ts';

export interface HealthCheck extends KubeObject {
  spec: {
    checks?: { unhealthyNodeConditions?: { type: string; status: string; timeoutSeconds: number }[] };
    remediation?: { triggerIf?: { unhealthyLessThanOrEqualTo?: number | string } };
  };
  /** The names of the Machines that it covers. */
  status?: { targets?: string[] };
}

export async function ourHealthChecks(system: Kube, signal: AbortSignal): Promise<HealthCheck[]> {
  const ours = { ...HEALTH_CHECK, labelSelector: OUR_CHECK_LABEL };
  return (await system.list<HealthCheck>(ours, CLUSTER_NAMESPACE, signal)).items;
}

/** For a cluster from an earlier release, or from a template that has none. */
export async function ensureHealthChecks({ management }: Managed): Promise<void> {
  const { items } = await management.retryTransient('the health checks', (signal) =>
    management.client.list(HEALTH_CHECK, CLUSTER_NAMESPACE, signal),
  );
  if (items.some(({ metadata }) => !metadata.labels?.[OUR_CHECK_LABEL])) return;
  const { apiVersion, kind, metadata } = management.cluster;
  // A move takes only what the Cluster owns, and may come before the controller has said so.
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid ?? '' }];
  const missing = healthChecks(metadata.name).filter(
    (check) => !items.some((one) => one.metadata.name === check.metadata.name),
  );
  await management.apply(missing.map((check) => ({ ...check, metadata: { ...check.metadata, ownerReferences } })));
}
