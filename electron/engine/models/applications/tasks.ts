// Actions and commands: a record asks the operator for one, and the operator writes the outcome into it.
// Input and output go over a connection of their own. Without one, the record holds the end of the output.
import { randomUUID } from 'node:crypto';
import { START_LEFT_OUT } from '../../../../shared/common/cut-text.ts';
import { InputError, SlipwayError, toFailure } from '../../../../shared/common/errors.ts';
import { actionNamed, checkActionParams, parseActionParams } from '../../../../shared/common/models/action-params.ts';
import { RECORD_FORMAT, RECORDS, type TaskRecord } from '../../../../shared/common/models/records.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import {
  deleteRecord,
  readRecord,
  type RecordAddress,
  recordObject,
  updateRecord,
  watchRecords,
} from '../../../../shared/node/juju/records.ts';
import type { Stdio } from '../../../../shared/node/process/stdio.ts';
import { pollUntil, unlessAborted, watchUntil } from '../../../../shared/node/async/wait.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step, StepContext } from '../../runs/run.ts';
import { modelPlan, UNLOCKED, checkingSignal } from '../model-run.ts';
import { connectTask, type Obstacle, type TaskConnection } from '../task-connection.ts';
import { refuseDying } from './application.ts';
import { observeApplication, type Observed } from './progress/observe.ts';
import { agentWait, throwOperatorError } from './progress/waits.ts';
import { openUnit, type Unit } from './unit.ts';

const CLEAN_UP_MS = 15_000;
/** The task's record must keep room for its output. */
const MAX_REQUEST_BYTES = 256 * 1024;

const NO_INPUT = ' If the command needs no input, add `</dev/null`.';

/** The `result` of an action's or a command's run, also of one that failed. */
export type TaskResult = Pick<TaskRecord, 'unit' | 'results' | 'log' | 'exitCode' | 'stdout' | 'stderr'>;

export interface TaskOptions extends PlanOptions {
  /** Takes all the output as it comes. Absent: the result has its end, as text. */
  write?: Stdio['write'];
  /** `isPiped` tells whether it would be wrong to run the command without it. */
  input?: { bytes: AsyncIterable<Buffer>; isPiped: () => Promise<boolean> };
}

type Request = TaskRecord['request'];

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

/** Makes the task's record, and waits for its end. */
async function submit(
  target: Unit,
  { id, request, attached }: Pick<TaskRecord, 'id' | 'request' | 'attached'>,
  progress: { hasBegun: boolean },
  context: StepContext,
): Promise<TaskRecord> {
  const { model, record, unit } = target;
  const blank = { cancelled: false, log: [], results: {}, message: '', stdout: '', stderr: '' };
  const task: TaskRecord = {
    format: RECORD_FORMAT,
    id,
    unit: unit.name,
    request,
    attached,
    state: 'pending',
    ...blank,
  };
  context.resources.defer(() =>
    withdraw(target, { namespace: model.name, type: 'task', name: RECORDS.task.name(record.name, id) }),
  );
  await model.kube.create(recordObject(model.name, 'task', task), context.signal);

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
      progress.hasBegun ||= now.state !== 'pending';
      if (!hasEnded(now)) context.waitingFor(progress.hasBegun ? 'it to end' : `${unit.name} to be free`);
      return hasEnded(now) && now;
    },
    context.signal,
  );
  const { results, log, exitCode, stdout, stderr } = ended;
  context.setResult({ unit: unit.name, results, log, exitCode, stdout, stderr } satisfies TaskResult);
  return ended;
}

function notAttached(consequence: string, { why, remedy }: Obstacle, orElse = ''): SlipwayError {
  return new SlipwayError('not-attached', `${consequence}: ${why}.`, { remedy: remedy + orElse });
}

/** Passes on the output that a record holds, and throws unless that is all of it, unchanged. */
async function writeStored(task: TaskRecord, write: Stdio['write'], obstacle: Obstacle): Promise<void> {
  for (const name of ['stdout', 'stderr'] as const) if (task[name]) await write(name, Buffer.from(task[name]));
  if ([task.stdout, task.stderr].some((text) => text.startsWith(START_LEFT_OUT) || text.includes('\uFFFD')))
    throw notAttached('It ran, but its output was too long or not text, and could not be streamed', obstacle);
}

async function perform(
  target: Unit,
  request: Request,
  options: TaskOptions,
  context: StepContext,
): Promise<TaskRecord> {
  const { write, input } = options;
  const id = randomUUID();
  const progress = { hasBegun: false };
  failWithoutAgent(target, context);
  if (!write) return submit(target, { id, request }, progress, context);

  // A lost connection fails a command at once. An action runs to its end, and only then fails for its lost output.
  const onLost = (error: unknown): void => ('command' in request ? context.fail(error) : undefined);
  const stdio: Stdio = {
    input: input?.bytes,
    write(name, bytes) {
      // Progress is updated before the output, since on a terminal it would overwrite an unfinished line.
      progress.hasBegun = true;
      context.waitingFor('it to end');
      const written = Promise.try(write, name, bytes);
      written.catch(onLost); // at once, or the agent would report first that its caller has gone
      return written;
    },
  };
  const address = { model: target.model, layout: target.record.charm.info.layout, unit: target.unit.name, id };
  const connection: TaskConnection = await connectTask(address, stdio, context);
  if ('why' in connection) {
    if (await input?.isPiped())
      throw notAttached('The command was not run, since it cannot be given its input', connection, NO_INPUT);
    const ended = await submit(target, { id, request }, progress, context);
    await unlessAborted(writeStored(ended, write, connection), context.signal);
    return ended;
  }
  connection.ended.catch(onLost);
  const ended = await submit(target, { id, request, attached: true }, progress, context);
  // A task that failed with no exit code may never have begun, and then the agent has nothing to send.
  if (ended.exitCode === undefined) return ended;
  await unlessAborted(connection.ended, context.signal).catch((error: unknown) => {
    const { code, message, remedy } = toFailure(error);
    throw new SlipwayError(code, `It has ${ended.state}, but its output is not whole. ${message}`, { remedy });
  });
  return ended;
}

/** `what` starts a sentence: `The action backup`. */
function taskStep(target: Unit, request: Request, what: string, options: TaskOptions): Step {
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
      const { state, exitCode, message } = await perform(target, request, options, context);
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

export async function planAction(request: RequestFor<'run-action'>, options: TaskOptions): Promise<Plan> {
  const { ref, unit, action, params } = request;
  const target = await openUnit(ref, unit, checkingSignal(options));
  const schema = actionNamed(target.record.charm.info, action);
  const task = { action, params: checkActionParams(schema, parseActionParams(schema, params)) };
  const steps = [taskStep(target, task, `The action ${action}`, options)];
  return modelPlan(target.model, 'run-action', { steps, subject: target.unit.name, locks: UNLOCKED }, options);
}

/** No shell reads the command. Hook commands work in it. */
export async function planExec(request: RequestFor<'exec'>, options: TaskOptions): Promise<Plan> {
  const { ref, unit, command, inOperator = false } = request;
  if (!command[0]) throw new InputError('usage', 'There is no command to run.', { remedy: 'Give one after "--".' });
  const target = await openUnit(ref, unit, checkingSignal(options));
  const steps = [taskStep(target, { command, inOperator }, 'The command', options)];
  return modelPlan(target.model, 'exec', { steps, subject: target.unit.name, locks: UNLOCKED }, options);
}
