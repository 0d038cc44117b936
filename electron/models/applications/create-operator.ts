// Makes an application's operator: all of it, running, or none of it.
import { SlipwayError } from '../../../shared/errors.ts';
import { OPERATOR_RULES, TRUSTED_OPERATOR_RULES } from '../../../shared/models/operator-rights.ts';
import type { ApplicationRecord } from '../../../shared/models/records.ts';
import { hasStatus } from '../../kube/client.ts';
import {
  DAEMON_SET,
  DEPLOYMENT,
  EVENT,
  type KubeObject,
  reference,
  SERVICE,
  STATEFUL_SET,
} from '../../kube/objects.ts';
import { recordObject } from '../../kube/records.ts';
import { watchKind } from '../../kube/watch.ts';
import type { Step, StepContext } from '../../runs/run.ts';
import type { Model } from '../open-model.ts';
import { operatorCredentials } from '../operator-credentials.ts';
import { requireRights, type Right, rightsInRules, rightsToEnsure } from '../rights.ts';
import { Transaction } from '../transaction.ts';
import { rightsToUpload } from '../upload-charm.ts';
import { applicationOwner, JUJU_OPERATOR_RULES, OperatorObjects } from './operator-objects.ts';
import { awaitApplication } from './settle.ts';
import { sweepApplication } from './sweep.ts';
import { operatorWait } from './verdict.ts';

const STORAGE_CLASS = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass' };

/** Kubernetes lets nobody grant a right that they lack. */
export function rightsToTrust(model: Model, name: string): Right[] {
  return [...rightsToEnsure(new OperatorObjects(model, name).trust()), ...rightsInRules(TRUSTED_OPERATOR_RULES)];
}

export function checkStep(model: Model, { name, trust }: ApplicationRecord): Step {
  const operator = new OperatorObjects(model, name);
  const own = [operator.service(), ...operator.access(), operator.credentials({}), operator.statefulSet('', false)];
  const workload = [SERVICE, STATEFUL_SET, DEPLOYMENT, DAEMON_SET].map((kind) => reference(kind, name, model.name));
  const rights = [
    ...rightsToEnsure(own),
    ...rightsInRules([...JUJU_OPERATOR_RULES, ...OPERATOR_RULES], model.name),
    ...rightsToUpload(model.name),
    ...(trust ? rightsToTrust(model, name) : []),
  ];
  return {
    id: 'check',
    title: 'Check rights and names',
    async run({ signal }): Promise<void> {
      await requireRights(model.kube, rights, signal);
      const objects = [...own, ...workload, ...(trust ? operator.trust() : [])];
      await new Transaction(model.kube, applicationOwner(model, name)).refuseStrangers(objects, signal);
    },
  };
}

/** The operator's volume is only a cache, so where none can be had, or we may not ask, it goes without. */
async function hasDefaultStorage({ kube }: Model, signal: AbortSignal): Promise<boolean> {
  try {
    const { items } = await kube.list(STORAGE_CLASS, undefined, signal);
    return items.some(
      ({ metadata }) => metadata.annotations?.['storageclass.kubernetes.io/is-default-class'] === 'true',
    );
  } catch (error) {
    if (hasStatus(error, 403)) return false;
    throw error;
  }
}

/** A pod that a quota or a policy forbids never exists, so only an event tells of it. */
function failOnRefusedPod(model: Model, operator: KubeObject, { fail }: StepContext, signal: AbortSignal): void {
  const fieldSelector = `involvedObject.uid=${operator.metadata.uid},reason=FailedCreate`;
  watchKind<KubeObject & { message?: string }>(
    model.kube,
    { ...EVENT, namespace: model.name, fieldSelector },
    (events) => {
      const refusal = events.find(({ message = '' }) => /forbidden|denied/.test(message));
      if (!refusal) return;
      const remedy = "Change the namespace's quota or policy, then try again.";
      fail(
        new SlipwayError('operator-failed', `The cluster refuses the operator's pod: ${refusal.message}`, { remedy }),
      );
    },
    signal,
  );
}

/** `isNew` is false when the same deploy is run again, which only makes what is missing. */
export function operatorStep(model: Model, record: ApplicationRecord, isNew: boolean): Step {
  const { kube } = model;
  const { name, trust } = record;
  const operator = new OperatorObjects(model, name);
  return {
    id: 'operator',
    title: 'Start the operator',
    async run(context): Promise<void> {
      const { signal } = context;
      const transaction = context.resources.use(new Transaction(kube, applicationOwner(model, name)));
      // What exists stays as it is, since an upgrade may have changed it.
      const provide = async <Stored extends KubeObject>(object: KubeObject): Promise<Stored> =>
        (isNew ? undefined : await kube.find<Stored>(object, signal)) ?? transaction.ensure<Stored>(object, signal);
      if (isNew)
        transaction.onRollback('what the operator made', (limit) =>
          sweepApplication(model, name, { trust, keepStorage: true }, limit),
        );

      const [files, persistent] = await Promise.all([
        operatorCredentials(model, name, signal),
        hasDefaultStorage(model, signal),
      ]);
      const service = await provide<KubeObject & { spec: { clusterIP: string } }>(operator.service());
      const rest = [...operator.access(), ...(trust ? operator.trust() : []), operator.credentials(files)];
      for (const object of [...rest, recordObject(model.name, 'application', record)]) await provide(object);
      const statefulSet = await provide(operator.statefulSet(service.spec.clusterIP, persistent));

      using started = new DisposableStack();
      const watching = started.adopt(new AbortController(), (controller) => controller.abort());
      if (isNew) failOnRefusedPod(model, statefulSet, context, watching.signal);
      await awaitApplication(model, name, (observed) => operatorWait(name, observed), context);
      transaction.commit();
    },
  };
}
