// Another workstation may be about to destroy a kept volume just as a unit comes back for it.
import { randomUUID } from 'node:crypto';
import type { Pod } from '../../../../shared/node/kube/workloads.ts';
import { APPLICATION_LABEL, type ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { isWanted, podsMounting } from '../../../../shared/node/juju/claims.ts';
import { ignoreStatus } from '../../../../shared/node/kube/client.ts';
import { type Claim, POD } from '../../../../shared/node/kube/objects.ts';
import { pollUntil } from '../../../../shared/node/async/wait.ts';
import type { StepContext } from '../../runs/run.ts';
import { listClaims, type ModelNamespace } from './read.ts';

const TAKEN_ANNOTATION = 'slipway.io/taken';

/** A pod that got hold of a claim just before its deletion would write data that goes with the next restart. */
async function releaseClaim({ kube, name }: ModelNamespace, claim: Claim, signal: AbortSignal): Promise<void> {
  await pollUntil(
    async () => {
      const pods = podsMounting(claim, (await kube.list<Pod>(POD, name, signal)).items);
      if ((await kube.find(claim, signal))?.metadata.uid !== claim.metadata.uid) return true;
      for (const pod of pods) await kube.delete(pod, signal, { uid: pod.metadata.uid }).catch(ignoreStatus(404, 409));
      return false;
    },
    signal,
    500,
  );
}

/**
 * Call once `record` is stored. Patches each claim that `record` wants and `before` did not, so that a deletion that
 * was decided earlier fails on its resourceVersion. If the deletion came first, the unit gets a new volume.
 */
export async function takeBackVolumes(
  place: ModelNamespace,
  record: ApplicationRecord,
  before: ApplicationRecord | undefined,
  { signal, note, waitingFor }: StepContext,
): Promise<void> {
  for (const claim of await listClaims(place, signal)) {
    if (!isWanted(claim, record) || isWanted(claim, before)) continue;
    const mark = { metadata: { annotations: { [TAKEN_ANNOTATION]: randomUUID() } } };
    const taken = (await place.kube.patch(claim, mark, '', signal).catch(ignoreStatus(403, 404, 409))) ?? claim;
    if (!taken.metadata.deletionTimestamp || !taken.metadata.labels?.[APPLICATION_LABEL]) continue;
    waitingFor(`the volume ${claim.metadata.name} to go`);
    await releaseClaim(place, taken, signal);
    note(`The volume ${claim.metadata.name} was already being destroyed, so its unit gets a new one.`);
  }
}
