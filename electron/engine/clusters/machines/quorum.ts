// Whether a cluster can do without one of its control planes.
import type { MachineSummary } from '../../../../shared/common/machines.ts';
import { pause } from '../../../../shared/node/async/wait.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { isTrue, type KubeObject, LEASE, POD, reference } from '../../../../shared/node/kube/objects.ts';
import type { ClusterView } from '../view/view.ts';

/** A kubelet renews its Lease every 10 seconds. */
const HEARTBEAT_LIMIT_MS = 25_000;
const PASS_MS = 500;

export function hasStackedEtcd({ controlPlane }: ClusterView): boolean {
  return !controlPlane?.spec.kubeadmConfigSpec?.clusterConfiguration?.etcd?.external;
}

export function otherControlPlanes(machine: MachineSummary, machines: readonly MachineSummary[]): MachineSummary[] {
  return machines.filter(({ name, role }) => role === 'control-plane' && name !== machine.name);
}

/** Why a control plane must stay, as a clause. Of the `others`, those that never joined are no members of etcd. */
export function quorumObstacle(others: readonly MachineSummary[], isStacked: boolean): string | undefined {
  const members = others.filter(({ health }) => health !== 'joining');
  if (members.length === 0) return 'it is the only control plane';
  const down = members.filter(({ health }) => health !== 'ready');
  if (members.length - down.length > (isStacked ? members.length / 2 : 0)) return undefined;
  const names = down.map(({ name, node }) => node ?? name).join(' and ');
  const loss = isStacked ? 'etcd would have no quorum' : 'no API server would be left';
  return `${names} ${down.length === 1 ? 'is' : 'are'} not healthy, so ${loss} without it`;
}

/** A Node stays Ready for most of a minute after its machine has died, and says nothing of its etcd. */
export async function withLiveHealth(
  kube: Kube,
  machine: MachineSummary,
  signal: AbortSignal,
): Promise<MachineSummary> {
  const { node, health } = machine;
  if (!node || health !== 'ready') return machine;
  const down: MachineSummary = { ...machine, health: 'not-ready' };
  const etcd = await kube.find(reference(POD, `etcd-${node}`, 'kube-system'), signal);
  if (etcd && !isTrue(etcd, 'Ready')) return down;
  const heartbeat = async (): Promise<string | undefined> =>
    (await kube.find<KubeObject>(reference(LEASE, node, 'kube-node-lease'), signal))?.metadata.resourceVersion;
  const first = await heartbeat();
  if (!first) return machine;
  for (const end = performance.now() + HEARTBEAT_LIMIT_MS; performance.now() < end; await pause(PASS_MS, signal))
    if ((await heartbeat()) !== first) return machine;
  return down;
}

/** As `quorumObstacle`, once each of the other control planes has shown that it is alive now. */
export async function liveQuorumObstacle(
  kube: Kube,
  others: readonly MachineSummary[],
  view: ClusterView,
  signal: AbortSignal,
): Promise<string | undefined> {
  const live = await Promise.all(others.map((other) => withLiveHealth(kube, other, signal)));
  return quorumObstacle(live, hasStackedEtcd(view));
}
