import { basename } from 'node:path';
import { InputError } from '../../../../shared/common/errors.ts';
import type { BundlePlan } from '../../../../shared/common/models/bundle.ts';
import { relationText } from '../../../../shared/common/models/relations.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { compose, sideBySide } from '../../runs/compose.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step, StepContext } from '../../runs/run.ts';
import { openOwnModel } from '../applications/application.ts';
import { deploySteps } from '../applications/deploy.ts';
import { awaitSettled, type SettledResult, settledResult } from '../applications/progress/settle.ts';
import { modelLock, modelPlan, checkingSignal } from '../model-run.ts';
import type { Model } from '../open-model.ts';
import { createRelation } from '../relations/records.ts';
import { prepareBundle, type PreparedBundle } from './prepare.ts';
import { type Bundle, readBundle } from './read-bundle.ts';

/** The `result` of its run. */
export type BundleResult = { applications: SettledResult[]; relations: string[] };

function requireTrust({ applications }: Bundle): void {
  const asking = applications.filter(({ trust }) => trust).map(({ name }) => `"${name}"`);
  if (asking.length === 0) return;
  throw new InputError('trust-needed', `The bundle asks for trust for ${asking.join(', ')}.`, {
    remedy: 'If you trust those charms with the whole cluster, add --trust. Nothing was changed.',
  });
}

/** Regroups the steps of the applications' deploys: all are checked before the first is touched, and they start at once. */
function bundleSteps(model: Model, { plan, applications, relations }: PreparedBundle, nested: readonly Step[]): Step[] {
  const records = applications.map(({ record }) => record);
  const stage = (id: string): Step[] => nested.filter((step) => step.id.endsWith(`/${id}`));
  async function check(context: StepContext): Promise<void> {
    for (const note of plan.notes) context.note(note);
    for (const step of stage('check')) await step.run(context);
  }
  function supply(upload: Step): Step {
    const [name] = upload.id.split('/');
    return { ...upload, id: `supply-${name}`, title: `Supply the charm and images of ${name}` };
  }
  async function relate({ signal }: StepContext): Promise<void> {
    for (const pairing of relations) await createRelation(model, pairing, signal);
  }
  async function settle(context: StepContext): Promise<void> {
    const revisions = new Map(records.map(({ name, revision }) => [name, revision]));
    for (const { application } of relations.flatMap(({ ends }) => ends))
      if (!revisions.has(application)) revisions.set(application, 0);
    const settled = await awaitSettled(model, Object.fromEntries(revisions), context);
    const order = [...revisions.keys()];
    const result: BundleResult = {
      applications: [...settled]
        .sort(([one], [other]) => order.indexOf(one) - order.indexOf(other))
        .map(([name, observed]) => settledResult(name, observed)),
      relations: relations.map(relationText),
    };
    context.setResult(result);
  }
  return [
    { id: 'check', title: 'Check rights and names', run: check },
    ...stage('upload').map(supply),
    { id: 'start', title: 'Start the applications', run: (context) => sideBySide(stage('operator'), context) },
    ...(relations.length > 0 ? [{ id: 'relate', title: 'Relate them', run: relate }] : []),
    { id: 'settle', title: 'Wait for the units to settle', run: settle },
  ];
}

/** What a deploy of the bundle would do. It throws the same refusals, but for the one about trust. */
export async function previewBundle(ref: ModelRef, path: string, signal: AbortSignal): Promise<BundlePlan> {
  const bundle = await readBundle(path);
  await using prepared = await prepareBundle(await openOwnModel(ref, signal), bundle, signal);
  return prepared.plan;
}

/** The same bundle again makes only what is missing. */
export async function planBundle(request: RequestFor<'deploy-bundle'>, options: PlanOptions): Promise<Plan> {
  const signal = checkingSignal(options);
  const bundle = await readBundle(request.bundle);
  if (!request.trust) requireTrust(bundle);
  const model = await openOwnModel(request.ref, signal);
  const prepared = await prepareBundle(model, bundle, signal);
  const records = prepared.applications.map(({ record }) => record);
  const { steps, locks } = compose(
    prepared.applications.map((one) => [
      one.record.name,
      { steps: deploySteps(model, one, records), locks: [modelLock(model, 'deploy-bundle', one.record.name)] },
    ]),
  );
  const cleanUp = async (): Promise<void> => prepared[Symbol.asyncDispose]();
  const work = { steps: bundleSteps(model, prepared, steps), subject: basename(request.bundle), locks, cleanUp };
  return modelPlan(model, 'deploy-bundle', work, options);
}
