// Relate and unrelate: a change to one record, then a wait until both applications have answered it and each other.
import { InputError } from '../../../../shared/common/errors.ts';
import {
  choosePairing,
  chooseRelation,
  type EndpointRef,
  parseEndpointRef,
} from '../../../../shared/common/models/endpoints.ts';
import { operatorName } from '../../../../shared/common/models/names.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { type RelationRecord, relationText } from '../../../../shared/common/models/relations.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { listRecords } from '../../../../shared/node/juju/records.ts';
import { finishRelation, listRelations } from '../../../../shared/node/juju/relations.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { applicationAmong, listApplications, openOwnModel, refuseDying } from '../applications/application.ts';
import { awaitSettled, type SettledResult, settledResult } from '../applications/progress/settle.ts';
import { modelPlan, UNLOCKED, checkingSignal } from '../model-run.ts';
import type { Model } from '../open-model.ts';
import { checkRoom, createRelation, endRelation, placeOf, relatable } from './records.ts';

/** The `result` of both runs. */
export type RelateResult = {
  relation: Pick<RelationRecord, 'id' | 'interface' | 'ends'>;
  /** Empty after a forced `unrelate`, which does not wait. */
  applications: SettledResult[];
};

async function findApplications(
  model: Model,
  refs: readonly EndpointRef[],
  signal: AbortSignal,
): Promise<ApplicationRecord[]> {
  const all = await listApplications(model, signal);
  return refs.map(({ application }) => applicationAmong(model, all, application));
}

/** An operator that predates relations would never run their hooks, and yet would look settled. */
async function refuseOldOperators(model: Model, application: string, signal: AbortSignal): Promise<void> {
  const units = await listRecords(model.kube, { namespace: model.name, type: 'unit-status', application }, signal);
  if (!units.some(({ agent, observedRelations }) => agent.state === 'idle' && observedRelations === undefined)) return;
  throw new InputError('operator-too-old', `The operator of "${application}" is from before Slipway had relations.`, {
    remedy: `Run \`slipway model add ${model.name}\` again to supply today's agent, then delete the pod ${operatorName(application)}-0.`,
  });
}

function resultOf({ id, interface: name, ends }: RelationRecord, applications: SettledResult[]): RelateResult {
  return { relation: { id, interface: name, ends }, applications };
}

/** `relation` is a function because an earlier step of the run may create it. */
function settleBothStep(model: Model, names: readonly string[], relation: () => RelationRecord): Step {
  return {
    id: 'settle',
    title: 'Wait for the units to settle',
    async run(context): Promise<void> {
      const settled = await awaitSettled(model, Object.fromEntries(names.map((name) => [name, 0])), context);
      const applications = [...settled].map(([name, observed]) => settledResult(name, observed));
      context.setResult(resultOf(relation(), applications));
    },
  };
}

/** A second time it only waits. */
export async function planRelate({ ref, endpoints }: RequestFor<'relate'>, options: PlanOptions): Promise<Plan> {
  const refs = [parseEndpointRef(endpoints[0]), parseEndpointRef(endpoints[1])] as const;
  const signal = checkingSignal(options);
  const model = await openOwnModel(ref, signal);
  const records = (await findApplications(model, refs, signal)) as [ApplicationRecord, ApplicationRecord];
  for (const record of records) refuseDying(record);
  const pairing = choosePairing({ ...refs[0], ...relatable(records[0]) }, { ...refs[1], ...relatable(records[1]) });
  checkRoom(pairing, records.map(relatable), (await listRelations(placeOf(model), signal)).relations);
  const names = records.map(({ name }) => name);
  await Promise.all(names.map((name) => refuseOldOperators(model, name, signal)));

  let relation: RelationRecord;
  const create: Step = {
    id: 'relate',
    title: `Add the relation ${relationText(pairing)}`,
    async run(context): Promise<void> {
      relation = await createRelation(model, pairing, context.signal);
    },
  };
  const steps = [create, settleBothStep(model, names, () => relation)];
  return modelPlan(model, 'relate', { steps, subject: names.join(' and '), locks: UNLOCKED }, options);
}

export async function planUnrelate(request: RequestFor<'unrelate'>, options: PlanOptions): Promise<Plan> {
  const { ref, endpoints, force = false } = request;
  const refs = [parseEndpointRef(endpoints[0]), parseEndpointRef(endpoints[1])] as const;
  const signal = checkingSignal(options);
  const model = await openOwnModel(ref, signal);
  const { relations } = await listRelations(placeOf(model), signal);
  // What is left of a removed application's relation can still be forced out.
  const isKnown = ({ application }: EndpointRef): boolean =>
    force && relations.some(({ ends }) => ends.some((end) => end.application === application));
  await findApplications(
    model,
    refs.filter((end) => !isKnown(end)),
    signal,
  );
  const relation = chooseRelation(...refs, relations);
  const names = refs.map(({ application }) => application);

  const end: Step = {
    id: 'unrelate',
    title: `End the relation ${relationText(relation)}`,
    async run(context): Promise<void> {
      await endRelation(model, relation, context.signal, force);
      if (force) context.setResult(resultOf(relation, []));
    },
  };
  const sweep: Step = {
    id: 'delete',
    title: 'Delete its data',
    // Every unit has left by now, so a bag that says otherwise is that of a unit whose state was lost.
    run: (context) => finishRelation(placeOf(model), relation.id, context.signal, true),
  };
  const steps = force ? [end] : [end, settleBothStep(model, names, () => relation), sweep];
  return modelPlan(model, 'unrelate', { steps, subject: names.join(' and '), locks: UNLOCKED }, options);
}
