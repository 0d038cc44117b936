import { isModelOperator } from '../../../../shared/node/juju/labels.ts';
import { MODEL_OPERATOR } from '../../../../shared/common/models/names.ts';
import type { ModelOverview, Target } from '../../../../shared/common/models/views.ts';
import { DEPLOYMENT, NAMESPACE } from '../../../../shared/node/kube/objects.ts';
import { summariseModel } from '../model-operator/summary.ts';
import { unlessForbidden } from '../../../../shared/node/kube/rights.ts';
import type { Workload } from '../../../../shared/node/kube/workloads.ts';
import { connectTarget } from '../../clusters/target.ts';
import { readModelIn } from './watch-model.ts';

const FORBIDDEN = { status: 'unknown', message: 'you may not see its applications' } as const;

/** Slipway's and a real Juju's, by name. */
export async function listModels(target: Target, signal?: AbortSignal): Promise<ModelOverview[]> {
  const { kube } = await connectTarget(target, signal);
  const [operators, namespaces] = await Promise.all([
    kube.list<Workload>({ ...DEPLOYMENT, fieldSelector: `metadata.name=${MODEL_OPERATOR}` }, undefined, signal),
    kube.list(NAMESPACE, undefined, signal),
  ]);
  const byName = new Map(namespaces.items.map((namespace) => [namespace.metadata.name, namespace]));
  const summaries = operators.items
    .filter(isModelOperator)
    .map((operator) => summariseModel(operator, byName.get(operator.metadata.namespace ?? '')))
    .toSorted((a, b) => a.name.localeCompare(b.name));
  const models: ModelOverview[] = [];
  // One at a time, since each takes ten requests.
  for (const summary of summaries) {
    const view = await unlessForbidden(readModelIn(kube, summary.name, signal));
    if (!view) models.push({ ...summary, standing: FORBIDDEN });
    else if (view.model) models.push(view.model);
  }
  return models;
}
