import { hasLabels, modelOperatorSelector } from '../../../shared/models/labels.ts';
import { MODEL_OPERATOR } from '../../../shared/models/names.ts';
import type { ModelSummary, Target } from '../../../shared/models/views.ts';
import { DEPLOYMENT, NAMESPACE } from '../../kube/objects.ts';
import { type OperatorObject, summariseModel } from '../model-operator/summary.ts';
import { connectTarget } from '../target.ts';

/** Slipway's and a real Juju's, by name. */
export async function listModels(target: Target, signal?: AbortSignal): Promise<ModelSummary[]> {
  const { kube } = await connectTarget(target, signal);
  const [operators, namespaces] = await Promise.all([
    kube.list<OperatorObject>({ ...DEPLOYMENT, fieldSelector: `metadata.name=${MODEL_OPERATOR}` }, undefined, signal),
    kube.list(NAMESPACE, undefined, signal),
  ]);
  const byName = new Map(namespaces.items.map((namespace) => [namespace.metadata.name, namespace]));
  return operators.items
    .filter((operator) => [false, true].some((legacy) => hasLabels(operator, modelOperatorSelector(legacy))))
    .map((operator) => summariseModel(operator, byName.get(operator.metadata.namespace ?? '')))
    .toSorted((a, b) => a.name.localeCompare(b.name));
}
