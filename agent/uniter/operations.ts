// Running one hook, task or command from start to commit. Callers hold the machine lock.
import type { Stdio } from '../../shared/node/process/stdio.ts';
import { cutText } from '../../shared/common/cut-text.ts';
import type { ApplicationRecord, HookRun, TaskRecord, UnitStatusRecord } from '../../shared/common/models/records.ts';
import { charmVersionOf } from '../../shared/node/juju/sidecar-pod.ts';
import { Scope } from '../engine/scope.ts';
import { findMembership } from '../relations/relation.ts';
import type { TaskCaller, TaskCallers } from '../remote/task-callers.ts';
import type { ActionRun, ContextOptions, CurrentRelation } from './context.ts';
import { isSameHook } from './hook.ts';
import type { UnitHost } from './host.ts';
import type { Ledger } from './ledger.ts';
import type { Step } from './plan.ts';
import { afterStopOfPod } from './pod-hooks.ts';
import { afterHook, type Situation } from './resolver.ts';
import { entryPoint, type HookRunner, type Job, type Outcome } from './runner.ts';
import { OutputTail, TaskLog, withOutput } from './task-output.ts';

/** A forced removal waits this long for a hook. */
const FORCED_GRACE_MS = 30_000;

export interface Unit {
  host: UnitHost;
  ledger: Ledger;
  runner: HookRunner;
  callers: TaskCallers;
  isLeader: ContextOptions['isLeader'];
}

/** Kills the run when `mustStop` says why, when `wanted` aborts, or when it holds up a forced removal. */
async function runJob(
  { host, ledger, runner, isLeader }: Unit,
  job: Omit<Job, 'host' | 'state' | 'isLeader'>,
  signal: AbortSignal,
  { mustStop, wanted = signal }: { mustStop?: () => string | undefined; wanted?: AbortSignal } = {},
): Promise<Outcome> {
  using scope = new Scope(signal, wanted);
  const stopAfter = (wait: Promise<unknown>, why: () => string | undefined): void =>
    void wait.then(
      () => scope.abort(new Error(why())),
      () => undefined,
    );
  const forced = host.changes.until(() => host.view().dying && host.view().application.force, scope.signal);
  stopAfter(
    forced.then(() => host.clock.sleep(FORCED_GRACE_MS, scope.signal)),
    () => 'it held up a forced removal',
  );
  if (mustStop)
    stopAfter(
      host.changes.until(() => mustStop() !== undefined, scope.signal),
      mustStop,
    );

  const outcome = await runner.run({ ...job, host, isLeader, state: ledger.state }, scope.signal);
  // The statuses that a hook set must outlive this process if its commit does.
  if (outcome.changes) await host.statuses.flush(signal);
  return outcome;
}

function record(host: UnitHost, name: string, startedAt: number, outcome: HookRun['outcome'], tail?: string[]): void {
  const durationMs = host.clock.now() - startedAt;
  host.statuses.addRun(host.unit, { name, startedAt, durationMs, outcome, ...(tail && { logTail: tail }) });
}

export function failedIn(hook: string): UnitStatusRecord['agent'] {
  return { state: 'error', message: `hook failed: "${hook}"` };
}

/** Tells whether the hook was committed. */
export async function runHook(
  unit: Unit,
  { hook, skip, resolutionId }: Extract<Step, { kind: 'hook' }>,
  situation: Situation,
  signal: AbortSignal,
): Promise<boolean> {
  const { host, ledger } = unit;
  const { application } = situation;
  const startedAt = host.clock.now();
  // A refresh has dropped this peer relation, and the new charm would not know the hook.
  const isUnknown = hook.relation && !Object.hasOwn(application.charm.info.relations, hook.relation.endpoint);
  const command = skip || isUnknown ? undefined : entryPoint(host.charmDir, 'hooks', hook.name);
  const earlier = ledger.state.attempt;
  const count = earlier && isSameHook(earlier.hook, hook) ? earlier.count + 1 : 1;
  host.statuses.setUnit(host.unit, { agent: { state: 'executing', message: `running ${hook.name} hook` } });
  const attempt = { hook, count, charmVersion: charmVersionOf(application) };
  await ledger.commit({ ...ledger.state, resolutionId, attempt }, signal);

  const { changes, failure, tail } = await runJob(unit, { application, hook, command }, signal);
  if (!changes) {
    host.log('error', `The ${hook.name} hook failed: ${failure}.`);
    record(host, hook.name, startedAt, 'failed', [...tail, `The hook failed: ${failure}.`]);
    // Saved at once, since the agent may be stopping: the next agent would take `executing` for a hook that was killed.
    host.statuses.setUnit(host.unit, { agent: failedIn(hook.name) });
    return false;
  }
  await ledger.commit(afterHook({ ...ledger.state, ...changes }, hook, situation), signal);
  host.log('info', `${command ? 'Ran' : 'Skipped'} the ${hook.name} hook.`);
  record(host, hook.name, startedAt, command ? 'done' : 'skipped');
  return true;
}

/** `stop`, for a unit that outlives its pod. The workload is ending too, so a failure holds nothing up. */
export async function runStopOfPod(unit: Unit, application: ApplicationRecord, signal: AbortSignal): Promise<void> {
  const { host, ledger } = unit;
  const startedAt = host.clock.now();
  const hook = { name: 'stop' };
  const command = entryPoint(host.charmDir, 'hooks', hook.name);
  host.statuses.setUnit(host.unit, { agent: { state: 'executing', message: 'running stop hook' } });
  const { changes, failure, tail } = await runJob(unit, { application, hook, command }, signal);
  if (changes) {
    await ledger.commit(afterStopOfPod({ ...ledger.state, ...changes }), signal);
    record(host, hook.name, startedAt, command ? 'done' : 'skipped');
  } else {
    host.log('warn', `The stop hook failed: ${failure}.`);
    record(host, hook.name, startedAt, 'failed', [...tail, `The hook failed: ${failure}.`]);
  }
}

/** Puts the unit's new address in its relation data. No charm code runs. */
export async function readdress(unit: Unit, application: ApplicationRecord, signal: AbortSignal): Promise<void> {
  const { changes, failure } = await runJob(unit, { application, command: undefined }, signal);
  if (!changes) throw new Error(failure);
  await unit.ledger.commit({ ...unit.ledger.state, ...changes }, signal);
}

/** An action has no input, and goes on when its caller has gone: half a backup or a migration is worse than lost output. */
function stdioOfAction({ stdio }: TaskCaller): Stdio {
  return { write: (stream, bytes) => Promise.try(stdio.write, stream, bytes).catch(() => undefined) };
}

/** A task that fails fails only itself. */
export async function runTask(
  unit: Unit,
  task: TaskRecord,
  application: ApplicationRecord,
  signal: AbortSignal,
): Promise<void> {
  const { host, ledger } = unit;
  const { id, request } = task;
  using caller = unit.callers.of(id);
  if (!(await host.tasks.update(id, { state: 'running' }, signal))) return;
  const startedAt = host.clock.now();
  const log = new TaskLog((lines) => host.tasks.update(id, { log: lines }, signal));
  const action: ActionRun | undefined =
    'action' in request ? { id, name: request.action, params: request.params, results: {}, onLog: log.add } : undefined;
  const name = action ? `action:${action.name}` : 'exec';
  const command = 'action' in request ? entryPoint(host.charmDir, 'actions', request.action) : request.command;
  const inWorkload = 'action' in request || !request.inOperator;
  const cancelled = (): string | undefined =>
    host.view().tasks.some((one) => one.id === id && !one.cancelled) ? undefined : 'it was cancelled';

  const message = action ? `running action ${action.name}` : 'running a command';
  if (!ledger.state.attempt) host.statuses.setUnit(host.unit, { agent: { state: 'executing', message } });
  const kept = new OutputTail();
  const stdio = caller ? (action ? stdioOfAction(caller) : caller.stdio) : kept;
  const stops = { mustStop: cancelled, wanted: action ? undefined : caller?.gone };
  const isAbandoned = task.attached && !caller && !action;
  const { changes, failure, code, tail }: Outcome =
    command?.length && !isAbandoned
      ? await runJob(unit, { application, action, command, inWorkload, stdio }, signal, stops)
      : { tail: [], failure: isAbandoned ? 'the caller has gone' : 'the charm has nothing to run for it' };

  const problem = action?.failure ?? (failure && `The ${action ? 'action' : 'command'} failed: ${failure}.`);
  const ended: TaskRecord = {
    ...task,
    state: problem ? 'failed' : 'completed',
    message: cutText(problem ?? '', 4000),
    log: log.lines,
    results: action?.results ?? {},
    exitCode: code,
  };
  const finished = withOutput(ended, kept.text());
  record(host, name, startedAt, problem ? 'failed' : 'done', problem ? [...tail, finished.message] : undefined);
  if (changes) {
    const effects = { secrets: [], ...changes.effects, task: finished };
    await ledger.commit({ ...ledger.state, ...changes, effects }, signal);
  } else await host.tasks.update(id, finished, signal);
}

export interface Commands {
  /** For a shell. */
  commands: string;
  inOperator: boolean;
  relation?: string;
  remoteUnit?: string;
}

function relationOfCommands({ ledger }: Unit, { relation, remoteUnit: unit }: Commands): CurrentRelation | undefined {
  if (!relation && unit) throw new Error('--remote-unit needs --relation');
  if (!relation) return undefined;
  const found = findMembership(ledger.state.data.relations, relation);
  if (!found) throw new Error(`invalid relation "${relation}": relation not found`);
  const { id, endpoint, remote, members } = found;
  if (unit && !Object.hasOwn(members, unit)) throw new Error(`"${unit}" is not in relation "${relation}"`);
  return { id, endpoint, remote, unit };
}

/** For `juju-exec`. `wanted` aborts when its caller has gone. */
export async function runCommands(
  unit: Unit,
  request: Commands,
  stdio: Stdio,
  wanted: AbortSignal,
  life: Scope,
): Promise<number> {
  const { host, ledger } = unit;
  const job = {
    application: host.view().application,
    command: ['sh', '-c', request.commands],
    inWorkload: !request.inOperator,
    relation: relationOfCommands(unit, request),
    stdio,
  };
  const { changes, code, failure } = await runJob(unit, job, wanted);
  try {
    if (changes) await ledger.commit({ ...ledger.state, ...changes }, life.signal);
  } catch (error) {
    life.abort(error); // only a fresh start finds out how far the commit got
    throw error;
  }
  if (code === undefined || (code === 0 && !changes)) throw new Error(failure);
  return code;
}
