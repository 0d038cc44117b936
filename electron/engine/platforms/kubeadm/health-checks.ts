// A cluster's MachineHealthChecks. In Slipway's own system they only report, and `reconcile` acts on their rules.
// Cluster API stores a verdict on the Machine and acts on it at its next start, before it has looked at the Node again,
// and it knows nothing of volumes. So only a manager that never stops is left to replace machines by itself.
import {
  CLUSTER_NAME_LABEL,
  CLUSTER_NAMESPACE,
  CONTROL_PLANE_LABEL,
  DEPLOYMENT_NAME_LABEL,
  HEALTH_CHECK,
} from '../../../../shared/node/kube/cluster-api.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';

/** Tells ours from those of a user's template, which mean what Cluster API says. */
export const OUR_CHECK_LABEL = 'slipway.io/health-check';

const NOT_READY_SECONDS = 300;
const STARTUP_SECONDS = 1800;

/** The start-up limit is off, since it counts from the Machine's creation whether or not the system ran. */
export const REPORTING = {
  checks: { nodeStartupTimeoutSeconds: 0 },
  remediation: { triggerIf: { unhealthyLessThanOrEqualTo: 0 } },
};

/** When more than half of a group fail at once, the fault is unlikely to be the machines'. */
export function mostToReplace(machines: number): number {
  return Math.max(1, Math.floor(machines / 2));
}

/** The spec's counterpart to `REPORTING`. Cluster API rounds a percentage down, so half of one machine is none. */
export function replacing(machines: number, managerMayStop: boolean): object {
  return {
    checks: { nodeStartupTimeoutSeconds: managerMayStop ? 0 : STARTUP_SECONDS },
    remediation: { triggerIf: { unhealthyLessThanOrEqualTo: machines > 1 ? '50%' : 1 } },
  };
}

export function healthChecks(cluster: string): Manifest[] {
  const unhealthyNodeConditions = ['Unknown', 'False'].map((status) => ({
    type: 'Ready',
    status,
    timeoutSeconds: NOT_READY_SECONDS,
  }));
  return Object.entries({ 'control-plane': CONTROL_PLANE_LABEL, workers: DEPLOYMENT_NAME_LABEL }).map(
    ([group, key]) => ({
      ...HEALTH_CHECK,
      metadata: {
        name: `${cluster}-${group}`,
        namespace: CLUSTER_NAMESPACE,
        labels: { [CLUSTER_NAME_LABEL]: cluster, [OUR_CHECK_LABEL]: group },
      },
      spec: {
        ...REPORTING,
        clusterName: cluster,
        selector: { matchExpressions: [{ key, operator: 'Exists' }] },
        checks: { ...REPORTING.checks, unhealthyNodeConditions },
      },
    }),
  );
}
