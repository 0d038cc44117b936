import { InputError } from '../../../../shared/common/errors.ts';
import type { Resumable } from '../../../../shared/common/operations.ts';
import { findPlatform } from '../../platforms/index.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import { changedMeanwhile, existing, managedRecord, planOnCluster, type Resume } from '../plan.ts';
import { unfinishedOf } from '../summary.ts';
import { planStart } from './start.ts';

/** Finishes the unfinished operation. With none, it starts a cluster that has a host. */
export async function planResume(
  name: string,
  options: PlanOptions,
  resumeOf: (operation: Resumable) => Promise<Resume>,
): Promise<Plan> {
  const store = await existing(name);
  const found = await store.record();
  const operation = unfinishedOf(found);
  if (!operation) {
    if (findPlatform(found.answers.platform)?.host) return planStart({ operation: 'start', name }, options);
    await managedRecord(store);
    throw new InputError('nothing-to-resume', `Nothing is left unfinished on "${name}".`, {
      remedy: `\`slipway cluster reconcile ${name}\` runs its controllers.`,
    });
  }
  return planOnCluster(store, operation, options, async () => {
    const record = await store.record();
    if (record.phase !== found.phase) throw changedMeanwhile(name);
    return (await resumeOf(operation))(store, record, options);
  });
}
