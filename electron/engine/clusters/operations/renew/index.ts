import type { RequestFor } from '../../../../../shared/common/requests.ts';
import type { Plan, PlanOptions } from '../../../runs/plan.ts';
import type { Step } from '../../../runs/run.ts';
import { type ClusterWork, existing, managedRecord, planOnCluster, type Resume } from '../../plan.ts';
import { ClusterSession } from '../../session/session.ts';
import type { ClusterRecord } from '../../store.ts';
import type { Consent } from '../node-volumes.ts';
import { rolloutSteps } from './rollout.ts';

function renewWork(session: ClusterSession, record: ClusterRecord, consent: Consent): ClusterWork {
  const { name } = session.store;
  // In whole seconds, as Kubernetes writes times, so that the two compare as text.
  const renewal = record.renewal ?? new Date().toISOString().replace(/\.\d+/, '');
  const finish = session.finishStep({ phase: 'created', renewal: undefined });
  const run: Step['run'] = async (context) => {
    await session.saveKubeconfig();
    context.note(
      `Copies of the old kubeconfig keep their old date. \`slipway cluster kubeconfig ${name} --merge\` replaces one that you added to your own.`,
    );
    await finish.run(context);
  };
  return session.work([...session.startSteps('build'), ...rolloutSteps(session, renewal, consent), { ...finish, run }]);
}

export async function planRenewCertificates(
  { name, storage }: RequestFor<'renew-certificates'>,
  options: PlanOptions,
): Promise<Plan> {
  const store = await existing(name);
  return planOnCluster(store, 'renew-certificates', options, async () => {
    const record = await managedRecord(store, 'renewing');
    return renewWork(await ClusterSession.open(store, record, options, 'machines'), record, storage);
  });
}

export const resumeRenewal: Resume = async (store, record, options) =>
  renewWork(await ClusterSession.open(store, record, options), record, record.destroys);
