import { SlipwayError } from '../../../shared/errors.ts';
import { checkName, operatorName } from '../../../shared/models/names.ts';
import type { ModelRef } from '../../../shared/models/views.ts';
import { reference, STATEFUL_SET } from '../../kube/objects.ts';
import { readRecord } from '../../kube/records.ts';
import type { Run, Step, StepContext } from '../../runs/run.ts';
import { beginModelRun } from '../model-run.ts';
import type { Model } from '../open-model.ts';
import {
  changeApplication,
  checkingSignal,
  noSuchApplication,
  openOwnModel,
  type OperationOptions,
  recordAddress,
} from './application.ts';
import type { Observed } from './observe.ts';
import { awaitApplication } from './settle.ts';
import { hasLeftovers, sweepApplication } from './sweep.ts';
import { hookFailure, operatorWait, throwOperatorError, type Wait } from './verdict.ts';

/** How long a forced removal gives the operator to end things in order. */
const FORCED_GRACE_MS = 30_000;

export interface RemoveOptions extends OperationOptions {
  /** Pass over hooks that fail, and an operator that does not answer. */
  force?: boolean;
  /** Leave the workload's volumes, for a later application of the same name. */
  keepStorage?: boolean;
}

function removalWait(name: string, revision: number, observed: Observed): Wait {
  const { record, status, units } = observed;
  if (!record || status?.removed) return undefined;
  const failed = units.find((unit) => unit.agent.state === 'error' && unit.observedRevision >= revision);
  if (failed && !record.force) throw hookFailure(name, failed, true);
  try {
    throwOperatorError(name, observed, revision);
    return operatorWait(name, observed) ?? (units[0] ? `${units[0].name} to stop` : 'the workload to go');
  } catch (error) {
    if (!(error instanceof SlipwayError)) throw error;
    throw new SlipwayError(error.code, error.message, {
      remedy: 'Add --force to remove the application without its operator.',
    });
  }
}

async function stopUnits(model: Model, name: string, force: boolean, context: StepContext): Promise<void> {
  const { signal } = context;
  const { revision } = await changeApplication(model, name, () => ({ life: 'dying', force }), signal);
  const operator = await model.kube.find(reference(STATEFUL_SET, operatorName(name), model.name), signal);
  if (!operator || operator.metadata.deletionTimestamp) return;
  const grace = force ? AbortSignal.timeout(FORCED_GRACE_MS) : undefined;
  const limited = grace ? { ...context, signal: AbortSignal.any([signal, grace]) } : context;
  try {
    await awaitApplication(model, name, (observed) => removalWait(name, revision, observed), limited);
  } catch (error) {
    if (!force || signal.aborted) throw error;
    context.note(
      `The operator ${grace?.aborted ? 'did not finish in time' : 'is not running'}, so some hooks have not run.`,
    );
  }
}

export async function removeApplication(ref: ModelRef, name: string, options: RemoveOptions = {}): Promise<Run> {
  const { force = false, keepStorage = false, timeoutMs } = options;
  checkName('application', name);
  const signal = checkingSignal(options);
  const model = await openOwnModel(ref, signal);
  const record = await readRecord(model.kube, recordAddress(model, name), signal);
  if (!record && !(await hasLeftovers(model, name, signal))) throw noSuchApplication(model, name);

  const stop: Step = {
    id: 'stop',
    title: 'Stop the units',
    run: (context) => stopUnits(model, name, force, context),
  };
  const sweep: Step = {
    id: 'delete',
    title: 'Delete the operator and what the application made',
    async run(context): Promise<void> {
      context.waitingFor('its pods and objects to go');
      await sweepApplication(model, name, { keepStorage, trust: record?.trust ?? false }, context.signal);
      context.setResult({ application: name });
    },
  };
  return beginModelRun(model, 'remove-app', record ? [stop, sweep] : [sweep], { timeoutMs, subject: name });
}
