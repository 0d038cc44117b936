import type { RequestFor } from '../../../../../shared/common/requests.ts';
import { platformNamed } from '../../../platforms/index.ts';
import type { Plan, PlanOptions } from '../../../runs/plan.ts';
import type { Step } from '../../../runs/run.ts';
import { refuseFixedControlPlane } from '../../capabilities.ts';
import { tidyUp } from '../../machines/departure.ts';
import { type ClusterWork, existing, managedRecord, planOnCluster, type Resume } from '../../plan.ts';
import { ClusterSession } from '../../session/session.ts';
import type { ClusterRecord } from '../../store.ts';
import type { Consent } from '../node-volumes.ts';
import { inPlaceSteps } from './in-place.ts';
import { rolloutSteps } from './rollout.ts';

async function renewWork(session: ClusterSession, record: ClusterRecord, consent: Consent): Promise<ClusterWork> {
  const { name } = session.store;
  // In whole seconds, as Kubernetes writes times, so that the two compare as text.
  const renewal = record.renewal ?? new Date().toISOString().replace(/\.\d+/, '');
  // Another operation that is unfinished stays so.
  const isAlone = record.phase === 'created' || record.phase === 'renewing';
  const inPlace = await session.platform.machines?.inPlace?.();
  const steps = inPlace
    ? inPlaceSteps(session, renewal, isAlone ? { phase: 'renewing', renewal } : {}, inPlace)
    : rolloutSteps(session, renewal, consent);
  const finish = session.finishStep(isAlone ? { phase: 'created', renewal: undefined } : {});
  const run: Step['run'] = async (context) => {
    if (!inPlace) await tidyUp(session, (await session.store.record()).destroys);
    await session.saveKubeconfig();
    context.note(
      `Copies of the old kubeconfig keep their old date. \`slipway cluster kubeconfig ${name} --merge\` replaces one that you added to your own.`,
    );
    await finish.run(context);
  };
  return session.work([...session.startSteps('build'), ...steps, { ...finish, run }]);
}

export async function planRenewCertificates(
  { name, storage }: RequestFor<'renew-certificates'>,
  options: PlanOptions,
): Promise<Plan> {
  const store = await existing(name);
  return planOnCluster(store, 'renew-certificates', options, async () => {
    // No operation can finish on expired certificates, so where a renewal replaces nothing it may interrupt them.
    const { machines } = platformNamed((await store.record()).answers.platform);
    const interrupted = machines?.inPlace ? (['scaling', 'upgrading', 'replacing'] as const) : [];
    const record = await managedRecord(store, 'renewing', ...interrupted);
    refuseFixedControlPlane(record);
    return renewWork(await ClusterSession.open(store, record, options, 'machines'), record, storage);
  });
}

export const resumeRenewal: Resume = async (store, record, options) =>
  renewWork(await ClusterSession.open(store, record, options), record, record.destroys);
