import { SlipwayError } from '../../../shared/errors.ts';
import { checkName, operatorName } from '../../../shared/models/names.ts';
import type { ModelRef } from '../../../shared/models/views.ts';
import { reference, STATEFUL_SET } from '../../kube/objects.ts';
import { readRecord } from '../../kube/records.ts';
import type { Run, Step, StepContext } from '../../runs/run.ts';
import { beginModelRun, checkingSignal, type OperationOptions, removeRunRemnants } from '../model-run.ts';
import type { Model } from '../open-model.ts';
import { awaitRelationsEnded, endRelationsOf } from '../relations/life-cycle.ts';
import { changeApplication, noSuchApplication, openOwnModel, recordAddress } from './application.ts';
import type { Observed } from './progress/observe.ts';
import { awaitApplication } from './progress/settle.ts';
import { agentWait, hookFailure, isSidecar, throwOperatorError, type Wait } from './progress/verdict.ts';
import { hasLeftovers, sweepApplication } from './sweep.ts';

/** How long a forced removal gives the agents to end things in order. */
const FORCED_GRACE_MS = 30_000;

export interface RemoveOptions extends OperationOptions {
  /** Pass over hooks that fail, and an agent that does not answer. */
  force?: boolean;
  /** Leave the workload's volumes, for a later application of the same name. */
  keepStorage?: boolean;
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

async function stopUnits(model: Model, name: string, force: boolean, context: StepContext): Promise<void> {
  const { signal } = context;
  const { revision, charm } = await changeApplication(model, name, () => ({ life: 'dying', force }), signal);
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

export async function removeApplication(ref: ModelRef, name: string, options: RemoveOptions = {}): Promise<Run> {
  const { force = false, keepStorage = false, timeoutMs } = options;
  checkName('application', name);
  const signal = checkingSignal(options);
  const model = await openOwnModel(ref, signal);
  await removeRunRemnants(model);
  const record = await readRecord(model.kube, recordAddress(model, name), signal);
  if (!record && !(await hasLeftovers(model, name, signal))) throw noSuchApplication(model, name);

  const stop: Step = {
    id: 'stop',
    title: 'Stop the units',
    run: (context) => stopUnits(model, name, force, context),
  };
  const sweep: Step = {
    id: 'delete',
    title: 'Delete its pods and what it made',
    async run(context): Promise<void> {
      await awaitRelationsEnded(model, name, context);
      context.waitingFor('its pods and objects to go');
      await sweepApplication(model, name, { keepStorage, trust: record?.trust ?? false }, context.signal);
      context.setResult({ application: name });
    },
  };
  return beginModelRun(model, 'remove-app', record ? [stop, sweep] : [sweep], { timeoutMs, subject: name });
}
