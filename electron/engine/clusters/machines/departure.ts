// What comes before and after a machine leaves its cluster, whichever operation takes it out.
import type { MachineSummary } from '../../../../shared/common/machines.ts';
import { ignoreStatus, type Kube } from '../../../../shared/node/kube/client.ts';
import { NODE_MACHINE } from '../../../../shared/node/kube/cluster-api.ts';
import type { Node } from '../../../../shared/node/kube/core-types.ts';
import { isTrue, NODE, reference } from '../../../../shared/node/kube/objects.ts';
import { mayLieOn } from '../../../../shared/node/kube/volumes.ts';
import type { ManagementCluster } from '../session/management.ts';
import type { CapiObject, ClusterView } from '../view/view.ts';
import { fence, keepFences } from './fence.ts';
import { discardVolume } from './lost-volumes.ts';
import { type Managed, observeCluster } from './managed.ts';
import { rosterOf } from './roster.ts';

const SKIP_DRAIN = 'machine.cluster.x-k8s.io/exclude-node-draining';

/** On the user's own hosts: tells the provider to destroy the machine's volumes, and not to wait for a dead host. */
export async function releaseHost(cluster: Managed, machine: CapiObject, hasVolumes: boolean): Promise<void> {
  const { management, platform } = cluster;
  const fleet = await platform.machines?.fleet?.();
  const provided = management.view.referredTo(machine.spec.infrastructureRef);
  if (!fleet || !provided) return;
  const { address, providerID } = provided.spec;
  if (address && providerID) {
    const kube = await cluster.connect();
    await management.retryTransient('the cluster to answer', (signal) => fence(kube, address, providerID, signal));
  }
  const annotations = { [fleet.abandonUnreachable]: 'true', [fleet.destroyStorage]: hasVolumes ? 'true' : null };
  await management.change(provided, { metadata: { annotations } });
}

/** Resolves once the view shows it. Its group makes another when it has gone. */
export async function deleteMachine(cluster: Managed, { name, node, health }: MachineSummary): Promise<void> {
  const { management } = cluster;
  const current = ({ machines }: ClusterView): CapiObject | undefined =>
    machines.find(({ metadata }) => metadata.name === name && !metadata.deletionTimestamp);
  const machine = current(management.view);
  if (!machine) return;
  const kube = await cluster.connect();
  // Cluster API cordons it too, but the system may stop first, and a volume that landed there would be lost unasked.
  if (node)
    await management.retryTransient(`${node} to be cordoned`, (signal) =>
      kube.patch(reference(NODE, node), { spec: { unschedulable: true } }, '', signal).catch(ignoreStatus(404)),
    );
  // A broken kubelet never confirms that a pod has ended, and a disruption budget would hold its dead pods.
  if (health === 'not-ready') await management.change(machine, { metadata: { annotations: { [SKIP_DRAIN]: '' } } });
  const what = 'the deletion to be accepted';
  await management.retryTransient(what, (signal) => management.client.delete(machine, signal));
  await management.until((view) => (current(view) ? what : undefined));
}

/**
 * Cluster API may give up on deleting a Node. One that is Ready, and whose Machine this run never saw, stays: after a
 * restore it may be newer than the backup.
 */
export async function removeOrphanNodes(
  kube: Kube,
  nodes: readonly Node[],
  { view, seenMachines }: ManagementCluster,
  signal: AbortSignal,
): Promise<void> {
  const machines = new Set(view.machines.map(({ metadata }) => metadata.name));
  const inUse = new Set(view.machines.map(({ status }) => status?.nodeRef?.name));
  for (const node of nodes) {
    const { name, uid, annotations } = node.metadata;
    const owner = annotations?.[NODE_MACHINE];
    if (!owner || machines.has(owner) || inUse.has(name)) continue;
    if (seenMachines.has(owner) || !isTrue(node, 'Ready'))
      await kube.delete(node, signal, { uid }).catch(ignoreStatus(409));
  }
}

/**
 * Removes what machines that have gone left in the cluster. `destroys` holds the uids of the volumes that were allowed
 * to go with them, and one that may lie on any of `staying` is spared.
 */
export async function tidyUp(
  cluster: Managed,
  destroys: readonly string[] = [],
  staying: readonly CapiObject[] = cluster.management.view.machines,
): Promise<void> {
  const { management, platform } = cluster;
  if (management.view.machines.length === 0) return;
  const kube = await cluster.connect();
  await management.retryTransient('the cluster to forget the machines that have gone', async (signal) => {
    const { nodes, volumes } = await observeCluster(kube, signal);
    await removeOrphanNodes(kube, nodes, management, signal);
    const places = staying
      .flatMap(({ status }) => status?.nodeRef?.name ?? [])
      .map((name) => nodes.find(({ metadata }) => metadata.name === name) ?? reference(NODE, name));
    for (const volume of volumes)
      if (destroys.includes(volume.metadata.uid ?? '') && !places.some((node) => mayLieOn(volume, node)))
        await discardVolume(kube, volume, signal);
    if (!platform.machines?.fleet) return;
    const { machines, abandoned } = rosterOf(management.view, true);
    const leaving = machines.flatMap(({ host, isDeleting }) => (host && isDeleting ? [host] : []));
    await keepFences(kube, [...abandoned, ...leaving], signal);
  });
}
