// A renewal that replaces the control plane's machines. Workers renew their own certificates.
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { EXPIRED_REMEDY, KubeError } from '../../../../../shared/node/kube/client.ts';
import type { Step } from '../../../runs/run.ts';
import type { ClusterSession } from '../../session/session.ts';
import type { CapiObject, ClusterView } from '../../view/view.ts';
import { controlPlaneWait, readyWait } from '../../view/waits.ts';
import { type Change, refusal, tryChanges } from '../change.ts';
import { announced, type Consent, NodeVolumes, withEarlier } from '../node-volumes.ts';
import { rollControlPlane } from '../upgrade/rollout.ts';
import { renewKubeconfig } from './kubeconfig.ts';

const FIELD = 'name';

/** A new machine joins through the old control plane, which expired certificates have stopped. */
async function refuseExpired(session: ClusterSession, signal: AbortSignal): Promise<void> {
  const kube = await session.connect();
  const error: unknown = await kube.request('/version', { signal }).catch((failure: unknown) => failure);
  if (!(error instanceof KubeError) || error.remedy !== EXPIRED_REMEDY) return;
  throw new SlipwayError('certificates-expired', `${error.message}. No new machine can join such a control plane.`, {
    remedy:
      'Check this computer’s clock. If it is right, log in to each control plane, through the cloud’s console if it has no SSH key, run `kubeadm certs renew all` as root, and reboot it. Then run this again.',
  });
}

/** `renewal` is when it was asked for: the machines made before then are replaced. */
export function rolloutSteps(session: ClusterSession, renewal: string, consent: Consent): Step[] {
  let change: Change;
  const oldIn = (view: ClusterView): CapiObject[] =>
    (view.controlPlane ? view.machinesOf(view.controlPlane) : []).filter(
      ({ metadata }) => (metadata.creationTimestamp ?? '') < renewal,
    );
  const check: Step = {
    id: 'dry-run',
    title: 'Check the change',
    async run(context) {
      const { management, store } = session;
      const object = management.view.controlPlane;
      if (object?.kind !== 'KubeadmControlPlane')
        throw refusal(FIELD, 'Its control plane is not kubeadm’s.', 'Renew its certificates as its provider says.');
      change = { object, patch: { spec: { rollout: { after: renewal } } }, field: FIELD };
      await tryChanges(management, [change]);
      // First, since the saved one may have expired.
      await renewKubeconfig(session);
      context.waitingFor('the cluster to answer');
      await refuseExpired(session, context.signal);
      const volumes = (await NodeVolumes.of(session)).destroyedWith(
        oldIn(management.view),
        consent,
        'renew-certificates',
      );
      await store.update({
        phase: 'renewing',
        renewal,
        destroys: await withEarlier(store, announced(volumes, context)),
      });
    },
  };
  const replace: Step = {
    id: 'control-plane',
    title: 'Replace the control plane’s machines',
    async run() {
      await session.management.change(change.object, change.patch);
      await rollControlPlane(session.management, (view) => {
        const [old] = oldIn(view);
        return controlPlaneWait(view) ?? (old ? `${old.metadata.name} to be replaced` : readyWait(view));
      });
    },
  };
  return [check, replace];
}
