import { InputError, SlipwayError } from '../../../../shared/common/errors.ts';
import { checkName, operatorName } from '../../../../shared/common/models/names.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { namedVolume, type RemovalPreview } from '../../../../shared/common/models/removal.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { reference, STATEFUL_SET } from '../../../../shared/node/kube/objects.ts';
import { readRecord, updateRecord } from '../../../../shared/node/juju/records.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step, StepContext } from '../../runs/run.ts';
import { describeStaying, guardAgainstOldOperators } from '../cluster-wide.ts';
import { modelPlan, checkingSignal, removeRunRemnants } from '../model-run.ts';
import type { Model } from '../open-model.ts';
import { awaitRelationsEnded, endRelationsOf } from '../relations/life-cycle.ts';
import { changedMeanwhile, namedAmong, namedObject } from '../removal.ts';
import { readVolumes } from '../volumes/read.ts';
import { disownVolumes } from '../volumes/retain.ts';
import { changed, listApplications, noSuchApplication, openOwnModel, recordAddress, recordUid } from './application.ts';
import { isSidecar, type Observed } from './progress/observe.ts';
import { awaitApplication } from './progress/settle.ts';
import { agentWait, hookFailure, throwOperatorError, type Wait } from './progress/waits.ts';
import { clusterWideOf, hasLeftovers, sweepApplication } from './sweep.ts';

/** How long a forced removal gives the agents to end things in order. */
const FORCED_GRACE_MS = 30_000;

/** An application, or without a record, what is left of one. */
export interface Removable {
  model: Model;
  name: string;
  record?: ApplicationRecord;
  uid?: string;
}

function removalWait(name: string, revision: number, observed: Observed): Wait {
  const { record, status, units } = observed;
  if (!record || (isSidecar(observed) ? units.length === 0 : status?.removed)) return undefined;
  const failed = units.find((unit) => unit.agent.state === 'error' && unit.observedRevision >= revision);
  if (failed && !record.force) throw hookFailure(name, failed, true);
  try {
    throwOperatorError(name, observed, revision);
    const [starting] = (isSidecar(observed) ? units : [undefined]).flatMap(
      (unit) => agentWait(name, observed, unit?.name) ?? [],
    );
    return starting ?? (units[0] ? `${units[0].name} to stop` : 'the workload to go');
  } catch (error) {
    if (!(error instanceof SlipwayError)) throw error;
    throw new SlipwayError(error.code, error.message, {
      remedy: 'Add --force to remove the application without its last hooks.',
    });
  }
}

async function stopUnits({ model, name, record, uid }: Removable, force: boolean, context: StepContext): Promise<void> {
  const { signal } = context;
  await guardAgainstOldOperators(
    model,
    await clusterWideOf(model, name, record?.trust ?? false, signal),
    force,
    signal,
  );
  await disownVolumes(model, name, signal);
  const address = { ...recordAddress(model, name), uid };
  const dying = await updateRecord(
    model.kube,
    address,
    (old) => changed(old, () => ({ life: 'dying', force })),
    signal,
  );
  if (!dying) return;
  const { revision, charm } = dying;
  await endRelationsOf(model, name, signal);
  const agents = charm.info.layout === 'sidecar' ? name : operatorName(name);
  const set = await model.kube.find(reference(STATEFUL_SET, agents, model.name), signal);
  if (!set || set.metadata.deletionTimestamp) return;
  const grace = force ? AbortSignal.timeout(FORCED_GRACE_MS) : undefined;
  const limited = grace ? { ...context, signal: AbortSignal.any([signal, grace]) } : context;
  try {
    await awaitApplication(model, name, (observed) => removalWait(name, revision, observed), limited);
  } catch (error) {
    if (!force || signal.aborted) throw error;
    context.note(
      `Its agent ${grace?.aborted ? 'did not finish in time' : 'is not running'}, so some hooks have not run.`,
    );
  }
}

async function nothingToRemove(model: Model, name: string, signal: AbortSignal): Promise<InputError> {
  const [records, volumes] = await Promise.all([listApplications(model, signal), readVolumes(model, name, signal)]);
  const error = noSuchApplication(
    model,
    name,
    records.map((record) => record.name),
  );
  if (volumes.length === 0) return error;
  return new InputError(error.code, error.message, {
    remedy: `Its volumes were kept: ${volumes.map(({ claim }) => claim).join(', ')}. \`slipway volume remove VOLUME\` destroys one.`,
  });
}

export async function openRemovable(ref: ModelRef, name: string, signal: AbortSignal): Promise<Removable> {
  checkName('application', name);
  const model = await openOwnModel(ref, signal);
  await removeRunRemnants(model);
  const uid = await recordUid(model, name, signal);
  const record = await readRecord(model.kube, recordAddress(model, name), signal);
  if (!record && !(await hasLeftovers(model, name, signal))) throw await nothingToRemove(model, name, signal);
  return { model, name, record, uid };
}

export async function previewApplicationRemoval(
  { model, name, record, uid }: Removable,
  signal: AbortSignal,
): Promise<RemovalPreview> {
  const [volumes, clusterWide] = await Promise.all([
    readVolumes(model, name, signal),
    clusterWideOf(model, name, record?.trust ?? false, signal),
  ]);
  return {
    identity: uid ? [uid] : [],
    applications: [name],
    volumes: volumes.map(namedVolume),
    clusterWide: clusterWide.going.map(namedObject),
    left: describeStaying(clusterWide),
  };
}

/** Its volumes are kept, unless they are `named`. */
export async function planRemoveApplication(request: RequestFor<'remove-app'>, options: PlanOptions): Promise<Plan> {
  const { ref, application: name, force = false, named } = request;
  const removable = await openRemovable(ref, name, checkingSignal(options));
  const { model, record, uid } = removable;
  if (record && !named.includes(uid ?? '')) throw changedMeanwhile(`"${name}" has been deployed again`);

  const stop: Step = { id: 'stop', title: 'Stop the units', run: (context) => stopUnits(removable, force, context) };
  const sweep: Step = {
    id: 'delete',
    title: 'Delete its pods and what it made',
    async run(context): Promise<void> {
      await awaitRelationsEnded(model, name, context);
      context.waitingFor('its pods and objects to go');
      const sweeping = { uid, isNamed: namedAmong(named), trust: record?.trust ?? false };
      for (const note of await sweepApplication(model, name, sweeping, context.signal)) context.note(note);
      context.setResult({ application: name });
    },
  };
  return modelPlan(model, 'remove-app', { steps: record ? [stop, sweep] : [sweep], subject: name }, options);
}
