// What deleting the Cluster does not remove or wait for.
import { messageOf } from '../../../../../shared/common/errors.ts';
import { groupOf, type Kind, type KubeObject, reference } from '../../../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../../../shared/node/kube/retry.ts';
import { callAccount } from '../../../answers/account.ts';
import type { ManagementCluster } from '../../session/management.ts';
import type { ClusterSession } from '../../session/session.ts';
import { titleOf } from '../../view/view.ts';
import { deletionWait } from '../../view/waits.ts';
import type { StepContext } from '../../../runs/run.ts';
import { pollUntil } from '../../../../../shared/node/async/wait.ts';

const SWEEP_MS = 1000;
const CALL_LIMIT_S = 60;

async function providedObjects(
  management: ManagementCluster,
  isWanted: (kind: Kind) => boolean,
  signal: AbortSignal,
): Promise<KubeObject[]> {
  const kinds = management.kinds.filter((kind) => groupOf(kind).startsWith('infrastructure.') && isWanted(kind));
  const lists = await retryTransient(
    () => Promise.all(kinds.map((kind) => management.client.list(kind, undefined, signal))),
    signal,
  );
  return lists.flatMap(({ items }) => items);
}

/**
 * A crash between making a provider's machine and its Machine leaves the first behind, and the provider then waits for it
 * for ever. The system has no garbage collector to delete it once its owners have gone.
 */
async function deleteOrphans(management: ManagementCluster, signal: AbortSignal): Promise<void> {
  const { client } = management;
  for (const machine of await providedObjects(management, ({ kind }) => kind.endsWith('Machine'), signal)) {
    const { ownerReferences = [], namespace, deletionTimestamp, uid } = machine.metadata;
    if (deletionTimestamp || ownerReferences.length === 0) continue;
    await retryTransient(async () => {
      const owners = await Promise.all(
        ownerReferences.map((owner) => client.find(reference(owner, owner.name, namespace), signal)),
      );
      if (owners.every((owner) => !owner)) await client.delete(machine, signal, { uid });
    }, signal);
  }
}

/** Polls, since a provider's objects that no Machine refers to are not in the view. */
export async function untilMachinesGone(
  management: ManagementCluster,
  { signal, waitingFor }: StepContext,
): Promise<void> {
  /** Core waits only for what the Cluster refers to, and a provider has objects of its own behind those. */
  async function finalizerWait(): Promise<string | undefined> {
    // An identity may keep a finalizer for a cluster that has gone, and costs nothing.
    const objects = await providedObjects(management, ({ kind }) => !kind.endsWith('Identity'), signal);
    const held = objects.find(({ metadata }) => metadata.deletionTimestamp);
    return held && `${titleOf(held)} to be deleted`;
  }
  const isGone = async (): Promise<boolean> => {
    if (management.lastingFailure) throw management.lastingFailure;
    await deleteOrphans(management, signal);
    const wait = deletionWait(management.view) ?? (await finalizerWait());
    if (wait) waitingFor(wait);
    return !wait;
  };
  await pollUntil(isGone, signal, SWEEP_MS);
}

/** The cluster has gone by now, so a failure is only reported. */
export async function releaseEndpoint(
  { answers, platform }: ClusterSession,
  address: string | undefined,
  { signal, note, waitingFor }: StepContext,
): Promise<void> {
  const release = (await platform.account?.api())?.releaseEndpoint;
  if (!release || !address || answers.template) return;
  waitingFor(`the address ${address} to be freed`);
  await callAccount(answers, signal, CALL_LIMIT_S, (_account, filled, limited) =>
    release(filled, address, limited),
  ).catch((error: unknown) => {
    signal.throwIfAborted();
    note(`The API server’s address, ${address}, may still be allocated and cost money. ${messageOf(error)}`);
  });
}
