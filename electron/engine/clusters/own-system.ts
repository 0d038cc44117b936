// A cluster's own system, as a run uses it.
import { messageOf, SlipwayError } from '../../../shared/common/errors.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { kubeconfigSecretName } from '../../../shared/node/kube/cluster-api.ts';
import { type DataObject, type KubeObject, reference, SECRET, textIn } from '../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../shared/node/kube/retry.ts';
import type { StepContext } from '../runs/run.ts';
import { System, type SystemOptions } from '../system/system.ts';
import { TERSE } from '../system/trims.ts';
import type { ClusterStore } from './store.ts';

export type OwnSystemOptions = Pick<
  SystemOptions,
  'controllers' | 'trim' | 'encryption' | 'keysFolder' | 'replaceSecrets'
>;

export function systemFor(
  { log, health, waitingFor, fail }: StepContext,
  store: ClusterStore,
  options: OwnSystemOptions,
): System {
  return new System({ folder: store.system, log, health, waitingFor, onFailure: fail, trim: TERSE, ...options });
}

/** `what` completes "Waiting for …". */
export function patientlyIn<Value>(
  { signal, waitingFor, log }: StepContext,
  what: string,
  attempt: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  waitingFor(what);
  const warn = (error: unknown): void =>
    log({ time: Date.now(), source: 'slipway', level: 'warn', text: messageOf(error) });
  return retryTransient(() => attempt(signal), signal, warn);
}

export async function publishedKubeconfig(context: StepContext, kube: Kube, { metadata }: KubeObject): Promise<string> {
  const ref = reference(SECRET, kubeconfigSecretName(metadata.name), metadata.namespace);
  const text = textIn(
    await patientlyIn(context, 'the kubeconfig', (signal) => kube.find<DataObject>(ref, signal)),
    'value',
  );
  if (text) return text;
  throw new SlipwayError('no-kubeconfig', `The control plane has not published the Secret ${ref.metadata.name}.`, {
    remedy: 'The provider’s logs should say why. Then try again.',
  });
}
