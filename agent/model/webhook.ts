// Keeps the model's MutatingWebhookConfiguration in place for as long as the agent runs.
import type { Kube } from '../../shared/node/kube/client.ts';
import { base64, type Manifest, MUTATING_WEBHOOKS } from '../../shared/node/kube/objects.ts';
import { Reconciler } from '../../shared/node/kube/reconciler.ts';
import { watchKind } from '../../shared/node/kube/watch.ts';
import { unlessAborted } from '../../shared/node/async/wait.ts';
import { messageOf } from '../../shared/common/errors.ts';
import { hasLabels, ownerLabels, WEBHOOK_OPT_OUT_LABEL } from '../../shared/node/juju/labels.ts';
import { webhookName } from '../../shared/common/models/names.ts';
import type { ModelAgentConf } from '../common/agent-conf.ts';
import { admissionPath } from './server.ts';

export function webhookConfiguration(
  conf: ModelAgentConf,
  service: { name: string; namespace: string; port: number },
): Manifest {
  const { modelName, modelUuid, caCert } = conf;
  const selector = conf.labels.namespace(modelName);
  const labels = { ...selector, ...conf.labels.managed, ...ownerLabels(modelUuid) };
  const webhook = {
    name: 'admission.juju.is',
    clientConfig: { service: { ...service, path: admissionPath(modelUuid) }, caBundle: base64(caCert) },
    rules: [{ operations: ['CREATE', 'UPDATE'], apiGroups: ['*'], apiVersions: ['*'], resources: ['*'], scope: '*' }],
    // A model operator that is down must not stop its namespace, or every cluster-wide change.
    failurePolicy: 'Ignore',
    timeoutSeconds: 3,
    matchPolicy: 'Equivalent',
    sideEffects: 'None',
    admissionReviewVersions: ['v1'],
    namespaceSelector: { matchLabels: selector },
    objectSelector: { matchExpressions: [{ key: WEBHOOK_OPT_OUT_LABEL, operator: 'DoesNotExist' }] },
    // Only service accounts get labels. Without this condition the webhook would see every cluster-wide write.
    matchConditions: [
      {
        name: 'from-this-model',
        expression: `request.userInfo.username.startsWith('system:serviceaccount:${service.namespace}:')`,
      },
    ],
  };
  return { ...MUTATING_WEBHOOKS, metadata: { name: webhookName(service.namespace), labels }, webhooks: [webhook] };
}

/** Resolves once the webhook exists. It is recreated whenever it goes, since a pod that is being replaced deletes it. */
export async function reconcileWebhook(
  kube: Kube,
  wanted: Manifest,
  onProblem: (message: string) => void,
  signal: AbortSignal,
): Promise<AsyncDisposable> {
  const { name, labels = {} } = wanted.metadata;
  const placed = Promise.withResolvers<void>();
  async function ensure(): Promise<void> {
    const existing = await kube.find(wanted, signal);
    if (existing && !hasLabels(existing, labels))
      throw new Error(`The webhook configuration "${name}" has another owner.`);
    // Only a creation by apply names the object, so only that is allowed by a right limited to this name.
    await kube.apply(wanted, signal);
    placed.resolve();
  }
  const reconciler = new Reconciler(ensure, (error) => onProblem(messageOf(error)), signal);
  watchKind(
    kube,
    { ...MUTATING_WEBHOOKS, fieldSelector: `metadata.name=${name}`, onProblem },
    () => reconciler.request(name),
    signal,
  );
  await unlessAborted(placed.promise, signal);

  async function remove(): Promise<void> {
    const limit = AbortSignal.timeout(3000);
    const existing = await kube.find(wanted, limit);
    if (existing && hasLabels(existing, labels)) await kube.delete(existing, limit, { uid: existing.metadata.uid });
  }
  return { [Symbol.asyncDispose]: () => remove().catch((error: unknown) => onProblem(messageOf(error))) };
}
