// Makes an application: all of it, with its agent running, or none of it.
import { InputError, SlipwayError } from '../../../../shared/common/errors.ts';
import { TRUSTED_OPERATOR_RULES } from '../../../../shared/node/juju/operator-rights.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { EVENT, type KubeObject, reference, VOLUME_CLAIM } from '../../../../shared/node/kube/objects.ts';
import { readRecord, recordObject } from '../../../../shared/node/juju/records.ts';
import { watchKind } from '../../../../shared/node/kube/watch.ts';
import type { Step, StepContext } from '../../runs/run.ts';
import type { Model } from '../open-model.ts';
import { syncPeerRelations } from '../relations/life-cycle.ts';
import { requireRights, type Right, rightsInRules, rightsToEnsure } from '../../../../shared/node/kube/rights.ts';
import { Transaction } from '../transaction.ts';
import { rightsToUpload } from '../upload-charm.ts';
import { listClaims } from '../volumes/read.ts';
import { takeBackVolumes } from '../volumes/take-back.ts';
import { isSameRecord, recordAddress, refuseDying } from './application.ts';
import { hashesOf } from './given-resources.ts';
import { type Layout, layoutOf } from './objects/layouts.ts';
import { applicationOwner } from './objects/manifests.ts';
import { awaitApplication } from './progress/settle.ts';
import { agentWait } from './progress/waits.ts';
import { sweepApplication } from './sweep.ts';

/** The record from an earlier run of the same deploy, if any. Throws if another application has the name. */
export async function findSameApplication(
  model: Model,
  wanted: ApplicationRecord,
  signal: AbortSignal,
): Promise<ApplicationRecord | undefined> {
  const existing = await readRecord(model.kube, recordAddress(model, wanted.name), signal);
  if (!existing) return undefined;
  refuseDying(existing);
  const essence = ({ revision, resolutions, origin, charm, files, ...rest }: ApplicationRecord): object => ({
    ...rest,
    charm: charm.sha256,
    files: hashesOf(files),
  });
  if (isSameRecord(essence(existing), essence(wanted))) return existing;
  throw new InputError(
    'application-exists',
    `There is already an application "${wanted.name}", with another charm or other settings.`,
    {
      remedy: 'Give this one another name, or change that one with `slipway app config`, `scale` or `refresh`.',
    },
  );
}

/** RBAC's escalation check lets nobody grant a right that they lack. */
export function rightsToTrust({ trust }: Layout): Right[] {
  return [...rightsToEnsure(trust), ...rightsInRules(TRUSTED_OPERATOR_RULES)];
}

export function checkStep(model: Model, record: ApplicationRecord): Step {
  const { name, trust } = record;
  const layout = layoutOf(model, record);
  const rights = [
    ...rightsToEnsure(layout.outline),
    ...rightsToEnsure(
      layout.outline.filter(({ kind }) => kind === 'StatefulSet'),
      ['list', 'watch'],
    ),
    ...rightsToEnsure([reference(VOLUME_CLAIM, name, model.name)], ['get', 'list', 'delete']),
    ...rightsInRules(layout.rules, model.name),
    ...rightsToUpload(model.name),
    ...(trust ? rightsToTrust(layout) : []),
  ];
  return {
    id: 'check',
    title: 'Check rights and names',
    async run({ signal }): Promise<void> {
      await requireRights(model.kube, rights, signal);
      const objects = [...layout.outline, ...layout.reserved, ...(trust ? layout.trust : [])];
      await new Transaction(model.kube, applicationOwner(model, name)).refuseUnowned(objects, signal);
    },
  };
}

/** A pod that a quota or a policy forbids never exists, so only an Event reports it. */
function failOnRefusedPod(
  model: Model,
  set: KubeObject,
  whose: string,
  { fail }: StepContext,
  signal: AbortSignal,
): void {
  const fieldSelector = `involvedObject.uid=${set.metadata.uid},reason=FailedCreate`;
  watchKind<KubeObject & { message?: string }>(
    model.kube,
    { ...EVENT, namespace: model.name, fieldSelector },
    (events) => {
      const refusal = events.find(({ message = '' }) => /forbidden|denied/.test(message));
      if (!refusal) return;
      const remedy = "Change the namespace's quota or policy, then try again.";
      fail(new SlipwayError('operator-failed', `The cluster refuses ${whose} pod: ${refusal.message}`, { remedy }));
    },
    signal,
  );
}

/** When the same deploy is run again, it only makes what is missing. */
export function startStep(model: Model, record: ApplicationRecord): Step {
  const { kube } = model;
  const { name, trust, charm } = record;
  const layout = layoutOf(model, record);
  const isSidecar = charm.info.layout === 'sidecar';
  return {
    id: 'operator',
    title: isSidecar ? 'Start the units' : 'Start the operator',
    async run(context): Promise<void> {
      const { signal } = context;
      // Checked again: another deploy may have come in between, and our rollback must not remove its application.
      const isNew = !(await findSameApplication(model, record, signal));
      const transaction = context.resources.use(new Transaction(kube, applicationOwner(model, name)));
      // What exists stays as it is, since an upgrade or the charm may have changed it.
      const provide = async <Stored extends KubeObject>(object: KubeObject): Promise<Stored> =>
        (isNew ? undefined : await kube.find<Stored>(object, signal)) ?? transaction.ensure<Stored>(object, signal);
      if (isNew) {
        const earlier = new Set((await listClaims(model, signal)).map(({ metadata }) => metadata.uid));
        // A rollback takes only the volumes that this deploy made.
        const isNamed = ({ metadata }: KubeObject): boolean => !earlier.has(metadata.uid);
        transaction.onRollback('what its agent made', async (limit) => {
          await sweepApplication(model, name, { trust, isNamed }, limit);
        });
      }

      const unmade = await layout.prepare(provide, signal);
      for (const object of [...(trust ? layout.trust : []), recordObject(model.name, 'application', record)])
        await provide(object);
      if (isNew) await takeBackVolumes(model, record, undefined, context);
      await syncPeerRelations(model, name, charm.info, signal);
      const statefulSet = await provide(unmade);

      using started = new DisposableStack();
      const watching = started.adopt(new AbortController(), (controller) => controller.abort());
      if (isNew)
        failOnRefusedPod(model, statefulSet, isSidecar ? "a unit's" : "the operator's", context, watching.signal);
      await awaitApplication(model, name, (observed) => agentWait(name, observed), context);
      transaction.commit();
    },
  };
}
