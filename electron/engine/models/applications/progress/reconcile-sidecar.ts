// Reconciles a sidecar application's StatefulSet with its record. Any number of processes may do so at once.
import { unitNumber } from '../../../../../shared/common/models/names.ts';
import type { Pod, Workload } from '../../../../../shared/node/kube/workloads.ts';
import type { ApplicationRecord, UnitStatusRecord } from '../../../../../shared/common/models/records.ts';
import { podsBlockingRollout } from '../../../../../shared/node/juju/rollout.ts';
import { runsCharmOf } from '../../../../../shared/node/juju/unit-pods.ts';
import { claimNamer } from '../../../../../shared/node/juju/claims.ts';
import { retryOnConflict } from '../../../../../shared/node/kube/client.ts';
import { reference, STATEFUL_SET } from '../../../../../shared/node/kube/objects.ts';
import { listRecords, readRecord } from '../../../../../shared/node/juju/records.ts';
import { imagesOf } from '../../model-operator/summary.ts';
import type { Model } from '../../open-model.ts';
import { listPods } from '../../upgrade/read-operator.ts';
import { recordAddress } from '../application.ts';
import { SidecarObjects } from '../objects/sidecar-objects.ts';
import type { Observed } from './observe.ts';

/** A unit that is going keeps its pod until it has run its last hooks and deleted its status. */
function replicasFor(record: ApplicationRecord, units: readonly UnitStatusRecord[]): number {
  return Math.max(record.scale, ...units.map(({ name }) => unitNumber(name) + 1));
}

/** Kubernetes may wait for ever for an outdated pod to be ready. */
function stuckPods(record: ApplicationRecord, set: Workload, pods: readonly Pod[]): Pod[] {
  if (!runsCharmOf(record, set.spec.template)) return [];
  return podsBlockingRollout(set, pods, (pod) => runsCharmOf(record, pod));
}

export function needsReconcile({ record, statefulSet: set, units, pods }: Observed): boolean {
  if (!set || record?.charm.info.layout !== 'sidecar' || record.life === 'dying') return false;
  const isCurrent = set.spec.replicas === replicasFor(record, units) && runsCharmOf(record, set.spec.template);
  return !isCurrent || stuckPods(record, set, pods).length > 0;
}

async function reconcileOnce(model: Model, name: string, signal: AbortSignal): Promise<void> {
  const { kube } = model;
  // Read before the record, so that the write below conflicts if anyone has acted on a newer record than ours.
  const set = await kube.find<Workload>(reference(STATEFUL_SET, name, model.name), signal);
  const [record, units] = await Promise.all([
    readRecord(kube, recordAddress(model, name), signal),
    listRecords(kube, { namespace: model.name, type: 'unit-status', application: name }, signal),
  ]);
  if (!set || record?.charm.info.layout !== 'sidecar' || record.life === 'dying') return;
  const { resourceVersion } = set.metadata;
  const replicas = replicasFor(record, units);
  if (!runsCharmOf(record, set.spec.template)) {
    const next = new SidecarObjects(model, record).statefulSet(replicas, claimNamer(record, set), imagesOf(set));
    // volumeClaimTemplates are immutable, even in their order.
    const spec = { ...next.spec, volumeClaimTemplates: set.spec.volumeClaimTemplates };
    await kube.apply({ ...next, metadata: { ...next.metadata, resourceVersion }, spec }, signal);
  } else if (set.spec.replicas !== replicas) {
    await kube.patch(set, { metadata: { resourceVersion }, spec: { replicas } }, '', signal);
  } else {
    for (const pod of stuckPods(record, set, await listPods(model, set, signal)))
      await kube.delete(pod, signal, { uid: pod.metadata.uid });
  }
}

export function reconcileSidecar(model: Model, name: string, signal: AbortSignal): Promise<void> {
  return retryOnConflict(() => reconcileOnce(model, name, signal));
}
