// A renewal that runs kubeadm on each control plane. It changes no object that Cluster API compares, and needs no
// API server, so it also brings back a cluster whose certificates have expired.
import { toFailure } from '../../../../../shared/common/errors.ts';
import type { InPlace } from '../../../platforms/platform.ts';
import type { Step, StepContext } from '../../../runs/run.ts';
import { outOfService, untilHealthy } from '../../in-place/health.ts';
import {
  controlPlaneDate,
  recordDate,
  renewControlPlane,
  RENEWED_LABEL,
  reviveKubelet,
} from '../../in-place/host-certificates.ts';
import { HOST_LIMIT_MS, isControlPlane, type Member, membersOf } from '../../in-place/members.ts';
import type { ClusterSession } from '../../session/session.ts';
import type { ClusterRecord } from '../../store.ts';
import { authorityOf, renewKubeconfig } from './kubeconfig.ts';

/** `begun` is recorded once every control plane has answered. */
export function inPlaceSteps(
  session: ClusterSession,
  renewal: string,
  begun: Partial<ClusterRecord>,
  inPlace: InPlace,
): Step[] {
  const stamp = renewal.replaceAll(/\D/g, '');
  const outcome = { labels: { [RENEWED_LABEL]: stamp } };

  /** A host that is down must not keep the others from being renewed. */
  async function reviveKubelets(members: readonly Member[], { signal, note, waitingFor }: StepContext): Promise<void> {
    const authority = await authorityOf(session.management);
    waitingFor('the hosts to show their kubelets’ certificates');
    async function revive(member: Member): Promise<void> {
      try {
        if (await reviveKubelet(member, authority))
          note(`The kubelet of ${member.node} had an expired certificate, and has a new one.`);
      } catch (error) {
        signal.throwIfAborted();
        note(`The kubelet of ${member.node} was not checked. ${toFailure(error).message}`);
      }
    }
    await Promise.all(members.map(revive));
  }

  function stepFor(member: Member, members: readonly Member[]): Step {
    const run: Step['run'] = async (context) => {
      const kube = await session.connect();
      await outOfService(kube, member, members, context, async () => {
        context.waitingFor(`kubeadm to renew the certificates of ${member.host.title}`);
        await renewControlPlane(member, stamp);
        await untilHealthy(kube, [member], context, outcome);
      });
      await recordDate(session.management, member);
    };
    return { id: `host-${member.node}`, title: `Renew the certificates of ${member.host.title}`, run };
  }

  const run: Step['run'] = async (context) => {
    const members = await membersOf(session, inPlace, context);
    const controlPlanes = members.filter(isControlPlane);
    context.waitingFor('the control planes to show their certificates');
    const dates = await Promise.allSettled(controlPlanes.map(controlPlaneDate));
    context.signal.throwIfAborted();
    const failure = dates.find((date) => date.status === 'rejected');
    if (!failure) await session.store.update(begun);
    await renewKubeconfig(session);
    // etcd needs a majority, so no expired control plane comes back until the others are renewed too.
    const expired = controlPlanes.filter(
      (_, index) => dates[index]?.status === 'fulfilled' && dates[index].value <= Date.now(),
    );
    if (expired.length > 0) context.waitingFor('kubeadm to renew the certificates that have expired');
    await Promise.all(expired.map((member) => renewControlPlane(member, stamp)));
    await reviveKubelets(members, context);
    // Only now, since a host that is down can be replaced only in a cluster that works.
    if (failure) throw failure.reason;
    const steps = controlPlanes.map((member) => stepFor(member, members));
    context.addSteps(steps, steps.length * HOST_LIMIT_MS);
  };
  return [{ id: 'kubeconfig', title: 'Renew the kubeconfig, and whatever has expired', run }];
}
