import type { RequestFor } from '../../../../shared/common/requests.ts';
import { Cancelled } from '../../runs/endings.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { ensureHealthChecks } from '../machines/health-checks.ts';
import { repairMachines } from '../machines/repair.ts';
import { existing, managedRecord, planOnCluster } from '../plan.ts';
import { ClusterSession } from '../session/session.ts';

/** Keeps the system up until the run is cancelled, which is then its success. */
export async function planReconcile({ name }: RequestFor<'reconcile'>, options: PlanOptions): Promise<Plan> {
  const store = await existing(name);
  return planOnCluster(store, 'reconcile', options, async () => {
    const record = await managedRecord(store, 'scaling', 'upgrading', 'replacing', 'renewing');
    const session = await ClusterSession.open(store, record, options, 'machines');
    const keepUp: Step = {
      id: 'reconcile',
      title: 'Keep the cluster as it is described',
      untimed: true,
      async run(context) {
        const { note, waitingFor } = context;
        await session.connect();
        await ensureHealthChecks(session);
        note(`Its Cluster API objects can be reached with the kubeconfig ${session.management.kubeconfigFile}`);
        waitingFor('you to stop it');
        await repairMachines(session, context).catch((error: unknown) => {
          if (!(error instanceof Cancelled)) throw error;
        });
      },
    };
    return session.work([...session.startSteps('build'), keepUp]);
  });
}
