import { isDeepStrictEqual } from 'node:util';
import type { Stdio } from '../../shared/node/process/stdio.ts';
import { relationsDigest } from '../../shared/common/models/relations.ts';
import { charmVersionOf } from '../../shared/node/juju/sidecar-pod.ts';
import { jittered } from '../engine/clock.ts';
import { Scope, untilAborted } from '../engine/scope.ts';
import { dueRelationHooks, grantingRelations } from '../relations/due.ts';
import type { TaskCallers } from '../remote/task-callers.ts';
import { secretSchedule } from '../secrets/schedule.ts';
import type { Secret } from '../secrets/secret.ts';
import { CharmGuard } from './charm-guard.ts';
import type { UnitHost } from './host.ts';
import { LeadershipTracker } from './leadership.ts';
import { Ledger } from './ledger.ts';
import {
  type Commands,
  failedIn,
  readdress,
  runCommands,
  runHook,
  runStopOfPod,
  runTask,
  type Unit,
} from './operations.ts';
import { type Circumstances, planStep, type Step } from './plan.ts';
import { awaitedContainers } from './pod-hooks.ts';
import { isLeaving } from './resolver.ts';
import { retryDelay } from './retry-strategy.ts';
import type { HookRunner } from './runner.ts';

/** How long a running hook may go on once the unit is told to stop. Kubernetes gives a pod 30 s. */
const DRAIN_MS = 20_000;
/** Secrets fall due by the date, which a timer does not follow while the machine sleeps. */
const SECRET_RECHECK_MS = 60_000;

interface Plan {
  step: Step;
  now: Circumstances;
  /** Until something falls due. */
  restMs: number;
  /** The `relationsDigest` that it was made from. */
  digest: string;
}

/** The hook loop of one unit. It is run once. */
export class Uniter {
  readonly #host: UnitHost;
  readonly #runner: HookRunner;
  readonly #callers: TaskCallers;
  readonly #leadership: LeadershipTracker;
  readonly #guard = new CharmGuard();
  readonly #startedTasks = new Set<string>();
  /** Aborts when the loop is over, and with it whatever is still running. */
  readonly #life = new Scope();
  #unit: Unit | undefined;
  #taskHasWaited = false;
  #retry = { at: 0, revision: 0 };
  #updateStatus: { last: number; factor: number };

  constructor(host: UnitHost, runner: HookRunner, callers: TaskCallers) {
    const { unit, lease, clock, leadershipGuaranteeMs: guaranteeMs, changes } = host;
    this.#host = host;
    this.#runner = runner;
    this.#callers = callers;
    this.#leadership = new LeadershipTracker({ unit, lease, clock, guaranteeMs, onChange: changes.ring });
    this.#updateStatus = this.#newUpdateStatusTimer();
  }

  /**
   * Resolves when the unit has been removed. After `signal` aborts, a running hook may still finish and commit.
   * Leadership is claimed before `prepare` is awaited, so units claim it in the order in which they are run.
   */
  async run(prepare: () => Promise<void>, signal: AbortSignal): Promise<void> {
    const life = this.#life;
    using working = new Scope(signal, life.signal);
    using leading = new Scope(life.signal);
    void untilAborted(working.signal)
      .then(() => this.#host.clock.sleep(DRAIN_MS, life.signal))
      .then(
        () => life.abort(new Error('the agent was stopped')),
        () => undefined,
      );
    const tracking = this.#leadership.run(leading.signal).catch((error: unknown) => {
      if (!leading.signal.aborted) life.abort(error);
    });
    try {
      await prepare();
      const unit = (this.#unit = await this.#open(working.signal));
      await this.#loop(unit, working.signal).catch(async (error: unknown) => {
        if (signal.aborted) await this.#stopWithPod(unit);
        throw error;
      });
      leading.abort();
      await tracking;
      await unit.ledger.close(life.signal);
    } finally {
      life.abort(new Error('the unit has stopped'));
    }
  }

  /** Waits until the unit has started, and for its turn. */
  async runCommands(commands: Commands, stdio: Stdio, signal: AbortSignal): Promise<number> {
    const host = this.#host;
    using wanted = new Scope(signal, this.#life.signal);
    const run = async (): Promise<number> => {
      await host.deployCharm(wanted.signal);
      return runCommands(this.#unit as Unit, commands, stdio, wanted.signal, this.#life).finally(host.changes.ring);
    };
    return await this.#guard.visit(() => host.machineLock.holding(run, wanted.signal), wanted.signal);
  }

  async #open(signal: AbortSignal): Promise<Unit> {
    const host = this.#host;
    const { statuses, clock } = host;
    const ledger = await Ledger.open(host, signal);
    const why = 'the agent stopped while it was running';
    for (const { id, state } of host.view().tasks)
      if (state === 'running') await host.tasks.update(id, { state: 'failed', message: `It failed: ${why}.` }, signal);

    const { attempt } = ledger.state;
    const { agent, observedRevision } = statuses.unit(host.unit);
    if (attempt && agent.state === 'error') this.#scheduleRetry(attempt.count, observedRevision);
    else if (attempt) {
      const run = { name: attempt.hook.name, startedAt: clock.now(), durationMs: 0 };
      statuses.addRun(host.unit, { ...run, outcome: 'failed', logTail: [`The hook failed: ${why}.`] });
    }
    return {
      host,
      ledger,
      runner: this.#runner,
      callers: this.#callers,
      isLeader: (until) => this.#leadership.isLeader(until),
    };
  }

  async #loop(unit: Unit, signal: AbortSignal): Promise<void> {
    const { changes, clock, machineLock, secrets } = this.#host;
    for (;;) {
      signal.throwIfAborted();
      const seen = changes.rings;
      const { step, now, restMs, digest } = await this.#plan(unit, secrets.lastSeen(), signal);
      const { state } = unit.ledger;
      const isCurrent = state.phase === 'started' && state.charmVersion === charmVersionOf(now.application);
      if (isCurrent && !isLeaving(state, now.dying)) this.#guard.unlock();
      else await this.#guard.lock(signal);

      if (step.kind === 'leave') return;
      if (step.kind === 'rest') this.#showRest(unit, now, digest);
      if (step.kind === 'await-charm') await changes.wait(seen, signal);
      else if (step.kind === 'rest') await changes.wait(seen, signal, { clock, ms: restMs });
      else await machineLock.holding(() => this.#take(unit, step, signal), signal);
    }
  }

  async #plan({ ledger }: Unit, secrets: Secret[], signal: AbortSignal): Promise<Plan> {
    const { unit, clock, retry } = this.#host;
    const isLeader = await this.#leadership.isLeader(signal);
    const { state } = ledger;
    const { tasks, ...view } = this.#host.view();
    const { application } = view;
    const model = this.#host.relations.lastSeen();
    const memberships = state.data.relations;
    const caller = { unit, application: application.name, isLeader, relations: grantingRelations(model, memberships) };
    const schedule = secretSchedule(secrets, caller, (id) => state.data.consumed[id]?.seen ?? 0);

    const date = clock.now();
    const { last, factor } = this.#updateStatus;
    const updateStatusIn = last + factor * application.updateStatusIntervalMs - clock.elapsed();
    // A change may be the user's answer to the failure, so the hook is retried at once.
    const retryIn = !retry.enabled
      ? Infinity
      : this.#retry.revision === application.revision
        ? this.#retry.at - clock.elapsed()
        : 0;
    const secretIn = schedule[0] ? Math.min(schedule[0].dueAt - date, SECRET_RECHECK_MS) : Infinity;
    const now: Circumstances = {
      ...view,
      unit,
      isLeader,
      secretHooks: schedule.filter(({ dueAt }) => dueAt <= date).map(({ hook }) => hook),
      relationHooks: dueRelationHooks(model, { unit, application, leaving: isLeaving(state, view.dying), memberships }),
      task: tasks.find(({ id, state, cancelled }) => state === 'pending' && !cancelled && !this.#startedTasks.has(id)),
      taskHasWaited: this.#taskHasWaited,
      retryIsDue: retryIn <= 0,
      updateStatusIsDue: updateStatusIn <= 0,
    };
    for (const id of this.#startedTasks) if (!tasks.some((task) => task.id === id)) this.#startedTasks.delete(id);
    const restMs = state.attempt ? retryIn : Math.min(updateStatusIn, secretIn);
    return { step: planStep(state, now), now, restMs, digest: relationsDigest(model, application.name) };
  }

  async #take(unit: Unit, planned: Step, signal: AbortSignal): Promise<void> {
    const { host, ledger } = unit;
    const life = this.#life.signal;
    const deployed = planned.kind === 'note' ? undefined : await host.deployCharm(signal);
    // Waiting for the lock and copying the charm may have taken long.
    const { step, now } = await this.#plan(unit, await host.secrets.list(signal), signal);
    if (!isDeepStrictEqual(step, planned)) return;
    if (step.kind === 'note') return ledger.commit({ ...ledger.state, ...step.change }, life);
    if (deployed !== charmVersionOf(now.application)) return;
    signal.throwIfAborted();

    if (step.kind === 'readdress') return readdress(unit, now.application, life);
    this.#taskHasWaited = step.kind === 'hook' && now.task !== undefined;
    if (step.kind === 'task') {
      this.#startedTasks.add(step.task.id);
      await runTask(unit, step.task, now.application, life);
    } else if (step.kind === 'hook') {
      const committed = await runHook(unit, step, now, life);
      if (['start', 'update-status'].includes(step.hook.name)) this.#updateStatus = this.#newUpdateStatusTimer();
      if (!committed) this.#scheduleRetry(ledger.state.attempt?.count ?? 1, now.application.revision);
    }
  }

  async #stopWithPod(unit: Unit): Promise<void> {
    const { signal } = this.#life;
    const stop = async (): Promise<void> => {
      const { pod, application, charmReady } = this.#host.view();
      const { state } = unit.ledger;
      const runsHere = charmReady && state.phase === 'started' && !state.attempt && state.pod?.id === pod?.id;
      if (runsHere) await runStopOfPod(unit, application, signal);
    };
    if (this.#host.view().pod?.ending) await this.#host.machineLock.holding(stop, signal);
  }

  #scheduleRetry(count: number, revision: number): void {
    this.#retry = { at: this.#host.clock.elapsed() + retryDelay(this.#host.retry, count), revision };
  }

  #newUpdateStatusTimer(): { last: number; factor: number } {
    return { last: this.#host.clock.elapsed(), factor: jittered(1, 0.2) };
  }

  #showRest({ host, ledger }: Unit, { application, pod }: Circumstances, digest: string): void {
    const failed = ledger.state.attempt?.hook.name;
    const [awaited] = awaitedContainers(ledger.state, pod);
    const resting = awaited
      ? ({ state: 'allocating', message: `waiting for Pebble in container ${awaited}` } as const)
      : ({ state: 'idle', message: '' } as const);
    host.statuses.setUnit(host.unit, {
      observedRevision: application.revision,
      observedRelations: digest,
      agent: failed ? failedIn(failed) : resting,
    });
  }
}
