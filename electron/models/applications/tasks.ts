// Actions and commands: a record asks the operator for one, and the operator writes the outcome into it.
import { randomUUID } from 'node:crypto';
import { InputError, SlipwayError } from '../../../shared/errors.ts';
import { actionNamed, checkActionParams, parseActionParams } from '../../../shared/models/action-params.ts';
import { RECORD_FORMAT, RECORDS, type TaskRecord } from '../../../shared/models/records.ts';
import type { ModelRef } from '../../../shared/models/views.ts';
import {
  deleteRecord,
  readRecord,
  type RecordAddress,
  recordObject,
  updateRecord,
  watchRecords,
} from '../../kube/records.ts';
import { pollUntil, watchUntil } from '../../process/wait.ts';
import type { Run, Step, StepContext } from '../../runs/run.ts';
import { beginModelRun, checkingSignal, type OperationOptions } from '../model-run.ts';
import { refuseDying } from './application.ts';
import { observeApplication, type Observed } from './progress/observe.ts';
import { agentWait, throwOperatorError } from './progress/verdict.ts';
import { openUnit, type Unit } from './unit.ts';

const CLEAN_UP_MS = 15_000;
/** The task's record must keep room for its output. */
const MAX_REQUEST_BYTES = 256 * 1024;

/** The `result` of an action's or a command's run, also of one that failed. */
export type TaskResult = Pick<TaskRecord, 'unit' | 'results' | 'log' | 'exitCode' | 'stdout' | 'stderr'>;

const hasEnded = ({ state }: TaskRecord): boolean => state === 'completed' || state === 'failed';

/** Has the operator stop a task that is still running, then deletes its record. */
async function withdraw({ model: { kube } }: Unit, address: RecordAddress<'task'>): Promise<void> {
  const limit = AbortSignal.timeout(CLEAN_UP_MS);
  const task = await updateRecord(kube, address, (old) => (hasEnded(old) ? old : { ...old, cancelled: true }), limit);
  const isOver = async (): Promise<boolean> => (await readRecord(kube, address, limit))?.state !== 'running';
  if (task?.state === 'running') await pollUntil(isOver, limit, 200).catch(() => undefined);
  await deleteRecord(kube, address, AbortSignal.timeout(CLEAN_UP_MS));
}

/** Fails the run if nobody is left to carry the task out. */
function failWithoutAgent({ model, record, unit }: Unit, { fail, signal }: StepContext): void {
  const check = (observed: Observed): void => {
    try {
      agentWait(record.name, observed, unit.name);
      throwOperatorError(record.name, observed, record.revision);
      if (!observed.units.some(({ name }) => name === unit.name))
        throw new SlipwayError('no-such-unit', `${unit.name} was removed meanwhile.`, { remedy: 'Use another unit.' });
    } catch (error) {
      fail(error);
    }
  };
  observeApplication(model, record.name, check, () => undefined, signal);
}

async function perform(target: Unit, request: TaskRecord['request'], context: StepContext): Promise<TaskRecord> {
  const { model, record, unit } = target;
  const id = randomUUID();
  const blank = { cancelled: false, log: [], results: {}, message: '', stdout: '', stderr: '' };
  const task: TaskRecord = { format: RECORD_FORMAT, id, unit: unit.name, request, state: 'pending', ...blank };
  context.resources.defer(() =>
    withdraw(target, { namespace: model.name, type: 'task', name: RECORDS.task.name(record.name, id) }),
  );
  await model.kube.create(recordObject(model.name, 'task', task), context.signal);
  failWithoutAgent(target, context);

  const onProblem = (problem: string): void => context.waitingFor(`the API server: ${problem}`);
  const query = { namespace: model.name, type: 'task', application: record.name, onProblem } as const;
  let told = 0;
  const ended = await watchUntil<TaskRecord[], TaskRecord>(
    (listener, signal) => watchRecords(model.kube, query, listener, signal),
    (tasks) => {
      const now = tasks.find((one) => one.id === id);
      if (!now)
        throw new SlipwayError('task-lost', 'Its record was deleted before it ended.', { remedy: 'Run it again.' });
      for (const line of now.log.slice(told)) context.note(line);
      told = now.log.length;
      if (!hasEnded(now)) context.waitingFor(now.state === 'pending' ? `${unit.name} to be free` : 'it to end');
      return hasEnded(now) && now;
    },
    context.signal,
  );
  const { results, log, exitCode, stdout, stderr } = ended;
  context.setResult({ unit: unit.name, results, log, exitCode, stdout, stderr } satisfies TaskResult);
  return ended;
}

/** `what` starts a sentence: `The action backup`. */
function taskStep(target: Unit, request: TaskRecord['request'], what: string): Step {
  refuseDying(target.record);
  if (Buffer.byteLength(JSON.stringify(request)) > MAX_REQUEST_BYTES)
    throw new InputError('usage', `${what} comes to over ${MAX_REQUEST_BYTES / 1024} KiB, the limit.`, {
      remedy: 'Shorten it.',
    });
  const { name } = target.unit;
  return {
    id: 'task',
    title: `Run ${'action' in request ? request.action : 'the command'} on ${name}`,
    async run(context): Promise<void> {
      const { state, exitCode, message } = await perform(target, request, context);
      if (state === 'completed' && !exitCode) return;
      const why = message.replace(/^(The action|The command|It) failed: /, '') || `it exited with code ${exitCode}.`;
      throw new SlipwayError(
        'action' in request ? 'action-failed' : 'command-failed',
        `${what} failed on ${name}: ${why}`,
        {
          remedy: 'Remove the cause, then run it again.',
        },
      );
    },
  };
}

/** `params` are as typed. The action's schema says which type each has. */
export async function runAction(
  ref: ModelRef,
  unit: string,
  action: string,
  params: Record<string, string>,
  options: OperationOptions = {},
): Promise<Run> {
  const target = await openUnit(ref, unit, checkingSignal(options));
  const schema = actionNamed(target.record.charm.info, action);
  const step = taskStep(
    target,
    { action, params: checkActionParams(schema, parseActionParams(schema, params)) },
    `The action ${action}`,
  );
  return beginModelRun(target.model, 'run-action', [step], { timeoutMs: options.timeoutMs, subject: target.unit.name });
}

export interface ExecOptions extends OperationOptions {
  /** For a podspec charm: in the operator's pod, where hooks run, and not in the workload's container. */
  inOperator?: boolean;
}

/** No shell reads the command. Hook commands work in it. */
export async function execInUnit(
  ref: ModelRef,
  unit: string,
  command: readonly string[],
  options: ExecOptions = {},
): Promise<Run> {
  if (!command[0]) throw new InputError('usage', 'There is no command to run.', { remedy: 'Give one after "--".' });
  const target = await openUnit(ref, unit, checkingSignal(options));
  const step = taskStep(target, { command: [...command], inOperator: options.inOperator ?? false }, 'The command');
  return beginModelRun(target.model, 'exec', [step], { timeoutMs: options.timeoutMs, subject: target.unit.name });
}
