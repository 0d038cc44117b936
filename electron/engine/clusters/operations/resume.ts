import { InputError } from '../../../../shared/common/errors.ts';
import { findPlatform } from '../../platforms/index.ts';
import type { Run } from '../../runs/run.ts';
import { begin, changedMeanwhile, existing, managedRecord, type RunOptions } from '../begin.ts';
import { ClusterSession } from '../session/session.ts';
import { unfinishedOf } from '../summary.ts';
import { createPlan } from './create.ts';
import { deleteCluster } from './delete/index.ts';
import { resumeMove } from './move/index.ts';
import { scalePlan } from './scale.ts';
import { startCluster } from './start.ts';
import { upgradePlan } from './upgrade/index.ts';

/** Finishes the unfinished operation. With none, it starts a cluster that has a host. */
export async function resumeCluster(name: string, options: RunOptions = {}): Promise<Run> {
  const store = await existing(name);
  const found = await store.record();
  const operation = unfinishedOf(found);
  if (operation === 'delete') return deleteCluster(name, { ...options, isResumed: true });
  if (operation === 'move') return resumeMove(name, options);
  if (!operation) {
    if (findPlatform(found.answers.platform)?.host) return startCluster(name, options);
    await managedRecord(store);
    throw new InputError('nothing-to-resume', `Nothing is left unfinished on "${name}".`, {
      remedy: `\`slipway cluster reconcile ${name}\` runs its controllers.`,
    });
  }
  return begin(store, operation, options, async () => {
    const record = await store.record();
    if (record.phase !== found.phase) throw changedMeanwhile(name);
    const session = await ClusterSession.open(store, record, options);
    if (record.phase === 'scaling') return scalePlan(session, record.scale ?? {}, record.destroys);
    if (record.phase === 'upgrading')
      return upgradePlan(session, { version: record.answers.kubernetesVersion }, record.destroys);
    return createPlan(session, record);
  });
}
