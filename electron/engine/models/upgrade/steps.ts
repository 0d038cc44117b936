// Carries an upgrade out. If it fails, is cancelled or times out before its last change, it is rolled back.
import { isDeepStrictEqual } from 'node:util';
import { messageOf, SlipwayError, toFailure } from '../../../../shared/common/errors.ts';
import { AGENT_VERSION, agentImage } from '../../../../shared/common/models/agent-image.ts';
import { repositoryOf } from '../../../../shared/node/juju/image-rules.ts';
import { describeObject, reference, SECRET } from '../../../../shared/node/kube/objects.ts';
import { loginFor, type RegistryCredentials } from '../../../../shared/node/kube/pull-secret.ts';
import type { Workload } from '../../../../shared/node/kube/workloads.ts';
import type { ApplicationStatusRecord } from '../../../../shared/common/models/records.ts';
import { isUnitTemplate } from '../../../../shared/node/juju/unit-pods.ts';
import { watchRecords } from '../../../../shared/node/juju/records.ts';
import { retryTransient } from '../../../../shared/node/kube/retry.ts';
import { watchUntil } from '../../../../shared/node/async/wait.ts';
import type { Step, StepContext } from '../../runs/run.ts';
import { settleStep } from '../applications/progress/settle.ts';
import { ensureImages } from '../images/ensure-images.ts';
import type { Model } from '../open-model.ts';
import { requireRights, rightsInRules, rightsToEnsure } from '../../../../shared/node/kube/rights.ts';
import { Transaction } from '../transaction.ts';
import { awaitPods } from './await-pods.ts';
import type { UpgradePart, Upgrade } from './plan.ts';
import { rewrite } from './rewrite.ts';

const WATCH = ['list', 'watch'];

function checkRights(model: Model, { plan, parts }: Upgrade): Step {
  const objects = parts.map(({ object }) => object);
  const reports = plan.madeBy === 'slipway' && plan.application ? ['configmaps'] : [];
  const deletes = objects.some(({ kind }) => kind === 'StatefulSet') ? ['pods'] : [];
  const rules = [
    { apiGroups: [''], resources: ['pods', ...reports], verbs: WATCH },
    { apiGroups: [''], resources: deletes, verbs: ['delete'] },
  ];
  const rights = [...rightsToEnsure(objects, ['get', 'update', ...WATCH]), ...rightsInRules(rules, model.name)];
  return {
    id: 'rights',
    title: 'Check your rights',
    run: ({ signal }) => requireRights(model.kube, rights, signal),
  };
}

function provideImages(model: Model, image: string): Step {
  return {
    id: 'images',
    title: 'Provide the images',
    async run(context) {
      const repository = repositoryOf(image);
      try {
        const credentials = await pullCredentials(model, repository, context.signal);
        await ensureImages(
          { sideloadCluster: model.sideloadCluster, repository, credentials, kube: model.kube },
          context,
        );
      } catch (error) {
        context.signal.throwIfAborted();
        // The model's password may be good only for pulling, and someone else may have pushed the images.
        context.note(`Could not provide the images, so they must be in ${repository} already: ${messageOf(error)}`);
      }
    },
  };
}

function agentReports(model: Model, application: string, version: string, context: StepContext): Promise<unknown> {
  const query = { namespace: model.name, type: 'application-status', application } as const;
  return watchUntil<ApplicationStatusRecord[], boolean>(
    (listener, signal) => watchRecords(model.kube, query, listener, signal),
    ([status]) => status?.agentVersion === version,
    context.signal,
  );
}

async function rollBack(
  model: Model,
  part: UpgradePart,
  before: Workload,
  { note }: StepContext,
  signal: AbortSignal,
): Promise<void> {
  const title = describeObject(before);
  note(`Rolling ${title} back.`);
  const restored = await rewrite(model.kube, before, (current) => part.edit.revert(current, before), signal);
  await awaitPods(model.kube, restored, { signal, rollingBack: true, waitingFor: () => undefined }).then(
    () => note(`${title} runs ${part.change.fromImage ?? 'as before'} again.`),
    (error: unknown) => note(`${title} is as it was, but its pods are not ready yet: ${messageOf(error)}`),
  );
}

export function upgradeSteps(model: Model, upgrade: Upgrade): Step[] {
  const { plan, parts } = upgrade;
  const ours = plan.madeBy === 'slipway';
  const transaction = new Transaction(model.kube, {});
  let changed = false;

  async function change(part: UpgradePart, context: StepContext): Promise<void> {
    const { signal, waitingFor, note } = context;
    let before: Workload | undefined;
    // Registered first, since a write that gets no answer may still have been made.
    transaction.onRollback(`the upgrade of ${describeObject(part.object)}`, async (limit) => {
      if (before) await rollBack(model, part, before, context, limit);
    });
    const apply = (current: Workload): Workload => {
      const edited = part.edit.apply(current);
      if (!isDeepStrictEqual(edited, current)) before ??= current;
      changed ||= before !== undefined;
      return edited;
    };
    const written = await retryTransient(() => rewrite(model.kube, part.object, apply, signal), signal);

    const reports = ours && part.change.role === 'operator' && written.spec.replicas !== 0 && plan.application;
    const happened = reports ? agentReports(model, reports, plan.toVersion, context) : undefined;
    happened?.catch(() => undefined); // it may be abandoned before anything waits for it
    const also = happened && { what: `the agent to report version ${plan.toVersion}`, happened };
    const held = await awaitPods(model.kube, written, { signal, waitingFor, also });
    const names = held.map(({ metadata }) => metadata.name).join(', ');
    if (names) note(`The update strategy of ${describeObject(written)} keeps ${names} on the old image until deleted.`);
  }

  async function rolledBack(cause: unknown): Promise<SlipwayError> {
    const { message, remedy, logTail } = toFailure(cause);
    const ending = await transaction.rollback().then(
      () => (changed ? ` Rolled back to ${plan.fromVersion}.` : ''),
      (error: unknown) => ` ${messageOf(error)}`,
    );
    const text = `Version ${plan.toVersion} did not come up: ${message.replace(/\.$/, '')}.${ending}`;
    return new SlipwayError('upgrade-failed', text, { remedy, logTail, cause });
  }

  const changeSteps = parts.map((part): Step => ({
    id: part.change.role,
    title: `Upgrade the ${part.change.role}, ${describeObject(part.object)}`,
    async run(context) {
      // The run disposes of the transaction, and so rolls back, after a cancel or at its time limit.
      if (part === parts[0]) context.resources.use(transaction);
      try {
        await change(part, context);
      } catch (error) {
        throw context.signal.aborted ? error : await rolledBack(error);
      }
      if (part === parts.at(-1)) transaction.commit();
    },
  }));
  const image = ours && plan.toVersion === AGENT_VERSION && plan.changes[0]?.toImage;
  const steps = [checkRights(model, upgrade), ...(image ? [provideImages(model, image)] : []), ...changeSteps];
  const hasNewUnitPods = plan.changes.length > 0 && parts.some(({ object }) => isUnitTemplate(object.spec.template));
  return plan.application && hasNewUnitPods ? [...steps, settleStep(model, plan.application, () => 0)] : steps;
}

/** The login that the model pulls from this repository's registry with. */
export async function pullCredentials(
  { kube, name, images }: Model,
  repository: string,
  signal: AbortSignal,
): Promise<RegistryCredentials | undefined> {
  if (!images.pullSecret) return undefined;
  return loginFor(agentImage(repository), await kube.find(reference(SECRET, images.pullSecret, name), signal));
}
