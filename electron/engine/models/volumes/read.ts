import type { Pod } from '../../../../shared/node/kube/workloads.ts';
import type { VolumeView } from '../../../../shared/common/models/views.ts';
import { applicationOfClaim, volumeViews } from '../../../../shared/node/juju/claims.ts';
import { type Claim, POD, VOLUME_CLAIM } from '../../../../shared/node/kube/objects.ts';
import { listRecords } from '../../../../shared/node/juju/records.ts';
import type { Model } from '../open-model.ts';

/** A model, or the namespace that a removed one left for its volumes. */
export type ModelNamespace = Pick<Model, 'kube' | 'name'>;

export interface Volume extends VolumeView {
  object: Claim;
}

export async function listClaims({ kube, name }: ModelNamespace, signal: AbortSignal): Promise<Claim[]> {
  return (await kube.list<Claim>(VOLUME_CLAIM, name, signal)).items;
}

/** One application's volumes, or with no `application` all of the model's. */
export async function readVolumes(
  place: ModelNamespace,
  application: string | undefined,
  signal: AbortSignal,
): Promise<Volume[]> {
  const { kube, name: namespace } = place;
  // Claims are read before records. `takeBackVolumes` patches a claim after changing its record, so a deletion that was
  // decided from older records fails on the claim's resourceVersion.
  const claims = (await listClaims(place, signal)).filter((claim) =>
    application ? applicationOfClaim(claim) === application : applicationOfClaim(claim),
  );
  if (claims.length === 0) return [];
  const [records, pods] = await Promise.all([
    listRecords(kube, { namespace, type: 'application', application }, signal),
    kube.list<Pod>(POD, namespace, signal),
  ]);
  const byName = new Map(claims.map((claim) => [claim.metadata.name, claim]));
  return volumeViews(claims, pods.items, records).map((view) => ({ ...view, object: byName.get(view.claim) as Claim }));
}
