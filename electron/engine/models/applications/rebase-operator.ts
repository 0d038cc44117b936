import { OPERATOR_CONTAINER } from '../../../../shared/common/models/names.ts';
import type { Workload } from '../../../../shared/node/kube/workloads.ts';
import type { StepContext } from '../../runs/run.ts';
import type { Model } from '../open-model.ts';
import type { Transaction } from '../transaction.ts';
import { awaitPods } from '../upgrade/await-pods.ts';
import { hasOldLayout, withPod } from '../upgrade/edits.ts';
import { findOperator } from '../upgrade/read-operator.ts';
import { rewrite } from '../upgrade/rewrite.ts';

function runningOn(set: Workload, image: string): Workload {
  const { spec } = set.spec.template;
  const containers = spec.containers.map((one) => (one.name === OPERATOR_CONTAINER ? { ...one, image } : one));
  return withPod(set, { ...spec, containers });
}

/** Moves a podspec charm's operator to another base image, before it gets a charm that needs that one's Python. */
export async function rebaseOperator(
  model: Model,
  application: string,
  image: string,
  transaction: Transaction,
  { signal, waitingFor }: StepContext,
): Promise<void> {
  const { kube } = model;
  const set = (await findOperator(model, application, signal))?.statefulSet;
  const old = set?.spec.template.spec.containers.find(({ name }) => name === OPERATOR_CONTAINER)?.image;
  if (!set || !old || old === image || hasOldLayout(set.spec.template.spec)) return;
  transaction.onRollback("the operator's new base image", async (limit) => {
    const restored = await rewrite(kube, set, (current) => runningOn(current, old), limit);
    await awaitPods(kube, restored, { signal: limit, rollingBack: true, waitingFor });
  });
  await awaitPods(kube, await rewrite(kube, set, (current) => runningOn(current, image), signal), {
    signal,
    waitingFor,
  });
}
