// A charm may have told Kubernetes to delete claims along with their pods or owners. Only the user decides that.
import { CREATOR_LABEL } from '../../../../shared/node/juju/labels.ts';
import type { Workload } from '../../../../shared/node/kube/workloads.ts';
import { APPLICATION_LABEL } from '../../../../shared/common/models/records.ts';
import { applicationOfClaim } from '../../../../shared/node/juju/claims.ts';
import { STATEFUL_SET } from '../../../../shared/node/kube/objects.ts';
import { listClaims, type ModelNamespace } from './read.ts';

const isOf = (owner: string | undefined, application: string | undefined): boolean =>
  owner !== undefined && (application === undefined || owner === application);

/** Sets the claim retention policy to Retain on one application's StatefulSets, or on all. Returns the sets' uids. */
export async function retainClaims(
  { kube, name }: ModelNamespace,
  application: string | undefined,
  signal: AbortSignal,
): Promise<(string | undefined)[]> {
  const sets = (await kube.list<Workload>(STATEFUL_SET, name, signal)).items.filter(({ metadata: { labels = {} } }) =>
    isOf(labels[APPLICATION_LABEL] ?? labels[CREATOR_LABEL], application),
  );
  const spec = { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Retain', whenScaled: 'Retain' } };
  for (const set of sets)
    if (Object.values(set.spec.persistentVolumeClaimRetentionPolicy ?? {}).includes('Delete'))
      await kube.patch(set, { spec }, '', signal);
  return sets.map(({ metadata }) => metadata.uid);
}

/** Call before a removal. Drops the claims' ownerReferences, so that garbage collection cannot delete a volume. */
export async function disownVolumes(
  place: ModelNamespace,
  application: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  const sets = await retainClaims(place, application, signal);
  for (const claim of await listClaims(place, signal)) {
    const { ownerReferences = [] } = claim.metadata;
    if (ownerReferences.some(({ uid }) => sets.includes(uid) || isOf(applicationOfClaim(claim), application)))
      await place.kube.patch(claim, { metadata: { ownerReferences: null } }, '', signal);
  }
}
