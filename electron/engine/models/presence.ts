// Watches whether a model still exists.
import { SlipwayError } from '../../../shared/common/errors.ts';
import { MODEL_OPERATOR } from '../../../shared/common/models/names.ts';
import { DEPLOYMENT, type KubeObject, NAMESPACE } from '../../../shared/node/kube/objects.ts';
import { ALERT_SECONDS, watchKinds } from '../../../shared/node/kube/watch.ts';
import type { Model } from './open-model.ts';

export type ModelConnection = Pick<Model, 'target' | 'name' | 'server' | 'kube' | 'localCluster'>;

/** The name of the model's cluster, if that is one of ours. */
export function ownClusterOf({
  target,
  localCluster,
}: Pick<ModelConnection, 'target' | 'localCluster'>): string | undefined {
  return 'cluster' in target ? target.cluster : localCluster;
}

export function modelRemoved(name: string): SlipwayError {
  return new SlipwayError('model-removed', `The model "${name}" was removed meanwhile.`, {
    remedy: `With the same --cluster or --context, \`slipway model add ${name}\` adds it again.`,
  });
}

export function isThere(objects: readonly KubeObject[]): boolean {
  const hasOperator = objects.some(({ kind }) => kind === DEPLOYMENT.kind);
  return hasOperator && objects.every(({ metadata }) => !metadata.deletionTimestamp);
}

/** `onProblem` is called within seconds if the API server hangs. */
export function watchPresence(
  { kube, name }: ModelConnection,
  listener: (isPresent: boolean) => void,
  onProblem: (message: string) => void,
  signal: AbortSignal,
): void {
  const operator = { ...DEPLOYMENT, namespace: name, fieldSelector: `metadata.name=${MODEL_OPERATOR}` };
  const requests = [
    { ...operator, renewSeconds: ALERT_SECONDS, onProblem },
    { ...NAMESPACE, fieldSelector: `metadata.name=${name}`, optional: true },
  ];
  watchKinds(kube, requests, (objects) => listener(isThere(objects)), signal);
}
