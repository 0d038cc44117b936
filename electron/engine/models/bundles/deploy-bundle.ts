import { basename } from 'node:path';
import { InputError } from '../../../../shared/common/errors.ts';
import type { BundlePlan } from '../../../../shared/common/models/bundle.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { relationText } from '../../../../shared/common/models/relations.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import { together } from '../../../../shared/node/async/wait.ts';
import type { Run, Step, StepContext } from '../../runs/run.ts';
import { openOwnModel } from '../applications/application.ts';
import { uploadStep } from '../applications/charm-run.ts';
import type { PlannedDeploy } from '../applications/deploy.ts';
import { awaitSettled, type SettledResult, settledResult } from '../applications/progress/settle.ts';
import { checkStep, startStep } from '../applications/start.ts';
import { beginModelRun, checkingSignal, type OperationOptions } from '../model-run.ts';
import type { Model } from '../open-model.ts';
import { createRelation } from '../relations/records.ts';
import { prepareBundle, type PreparedBundle } from './prepare.ts';
import { type Bundle, readBundle } from './read-bundle.ts';

export interface BundleRequest {
  /** A bundle's file, or its folder. */
  path: string;
  /** Gives trust to the applications that the bundle asks it for, and to no other. */
  trust?: boolean;
}

/** The `result` of its run. */
export type BundleResult = { applications: SettledResult[]; relations: string[] };

function requireTrust({ applications }: Bundle): void {
  const asking = applications.filter(({ trust }) => trust).map(({ name }) => `"${name}"`);
  if (asking.length === 0) return;
  throw new InputError('trust-needed', `The bundle asks for trust for ${asking.join(', ')}.`, {
    remedy: 'If you trust those charms with the whole cluster, add --trust. Nothing was changed.',
  });
}

/** One application's step inside the bundle's. */
function runFor({ name }: ApplicationRecord, step: Step, context: StepContext): Promise<void> {
  return step.run({
    ...context,
    showTree: () => undefined,
    note: (text) => context.note(`${name}: ${text}`),
    waitingFor: (what) => context.waitingFor(`${name}: ${what}`),
  });
}

/** Every application is checked before the first is touched, and they start side by side. */
function bundleSteps(model: Model, { plan, applications, relations }: PreparedBundle): Step[] {
  const records = applications.map(({ record }) => record);
  async function check(context: StepContext): Promise<void> {
    for (const note of plan.notes) context.note(note);
    for (const record of records) await runFor(record, checkStep(model, record), context);
  }
  const supply = (application: PlannedDeploy): Step => ({
    id: `supply-${application.record.name}`,
    title: `Supply the charm and images of ${application.record.name}`,
    run: (context) => runFor(application.record, uploadStep(model, application, records), context),
  });
  async function start(context: StepContext): Promise<void> {
    const starts = records.map(
      (record) => (signal: AbortSignal) => runFor(record, startStep(model, record), { ...context, signal }),
    );
    await together(starts, context.signal);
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
    ...applications.map(supply),
    { id: 'start', title: 'Start the applications', run: start },
    ...(relations.length > 0 ? [{ id: 'relate', title: 'Relate them', run: relate }] : []),
    { id: 'settle', title: 'Wait for the units to settle', run: settle },
  ];
}

/** What `deployBundle` would do. It throws the same refusals, but for the one about trust. */
export async function planBundle(ref: ModelRef, path: string, options: OperationOptions = {}): Promise<BundlePlan> {
  const signal = checkingSignal(options);
  const bundle = await readBundle(path);
  await using prepared = await prepareBundle(await openOwnModel(ref, signal), bundle, signal);
  return prepared.plan;
}

/** Bad input is thrown before the run begins. The same bundle again makes only what is missing. */
export async function deployBundle(
  ref: ModelRef,
  request: BundleRequest,
  options: OperationOptions = {},
): Promise<Run> {
  const signal = checkingSignal(options);
  const bundle = await readBundle(request.path);
  if (!request.trust) requireTrust(bundle);
  const model = await openOwnModel(ref, signal);
  await using stack = new AsyncDisposableStack();
  const prepared = stack.use(await prepareBundle(model, bundle, signal));
  const run = await beginModelRun(model, 'deploy-bundle', bundleSteps(model, prepared), {
    timeoutMs: options.timeoutMs,
    subject: basename(request.path),
    applications: bundle.applications.map(({ name }) => name),
  });
  const held = stack.move();
  void run.finished.then(() => held.disposeAsync()).catch(() => undefined);
  return run;
}
