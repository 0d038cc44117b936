import { isDeepStrictEqual } from 'node:util';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { describeObject } from '../../../../shared/node/kube/objects.ts';
import type { Workload } from '../../../../shared/node/kube/workloads.ts';
import { retryOnConflict, type Kube } from '../../../../shared/node/kube/client.ts';

/**
 * Reads, changes and writes an object, and starts over when someone else wrote it in between.
 * The write itself cannot be cancelled, so that a rollback cannot overtake it.
 */
export function rewrite(
  kube: Kube,
  object: Workload,
  change: (current: Workload) => Workload,
  signal: AbortSignal,
): Promise<Workload> {
  return retryOnConflict(async () => {
    const current = await kube.find<Workload>(object, signal);
    if (!current || current.metadata.uid !== object.metadata.uid)
      throw new SlipwayError('upgrade-failed', `${describeObject(object)} was deleted`, { remedy: 'Try again.' });
    const changed = change(current);
    return isDeepStrictEqual(changed, current) ? current : kube.replace(changed);
  });
}
