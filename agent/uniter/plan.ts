// What a unit does next, given its hooks, a failed one, the user's requests and the time.
import type { TaskRecord } from '../../shared/common/models/records.ts';
import { charmVersionOf } from '../../shared/node/juju/sidecar-pod.ts';
import { hasMoved } from '../relations/addresses.ts';
import type { Hook } from './hook.ts';
import { arrivalIn } from './pod-hooks.ts';
import { isLeaving, isObsolete, nextHook, type Situation } from './resolver.ts';
import type { UnitState } from './unit-state.ts';

export type Step =
  | { kind: 'note'; change: Partial<UnitState> }
  | { kind: 'hook'; hook: Hook; skip: boolean; resolutionId: string }
  | { kind: 'task'; task: TaskRecord }
  | { kind: 'readdress' }
  | { kind: 'leave' }
  | { kind: 'await-charm' }
  | { kind: 'rest' };

export interface Circumstances extends Situation {
  unit: string;
  charmReady: boolean;
  task: TaskRecord | undefined;
  /** A hook has just run although a task was waiting. */
  taskHasWaited: boolean;
  retryIsDue: boolean;
  updateStatusIsDue: boolean;
}

/** These hooks come to an end by themselves, and until then the charm is not fit to run an action. */
function isLifeCycle({ name }: Hook, state: UnitState): boolean {
  return state.phase !== 'started' || state.configHash === '' || /^upgrade-charm$|-pebble-ready$/.test(name);
}

/** While both hooks and tasks are due, they take turns. */
export function planStep(state: UnitState, now: Circumstances): Step {
  const { application, task } = now;
  const { attempt } = state;
  const leaving = isLeaving(state, now.dying);
  const forced = leaving && application.force;
  const asked = application.resolutions[now.unit];
  const resolution = asked?.id === state.resolutionId ? undefined : asked;
  const resolutionId = asked?.id ?? state.resolutionId;
  const run = (hook: Hook, skip = false): Step => ({ kind: 'hook', hook, skip, resolutionId });
  const otherwise: Step = task ? { kind: 'task', task } : { kind: 'rest' };

  if (state.role === 'leader' && !now.isLeader) return { kind: 'note', change: { role: 'follower' } };
  if (leaving && !attempt && !nextHook(state, now)) return { kind: 'leave' };
  if (!now.charmReady) return { kind: forced ? 'leave' : 'await-charm' };
  if (now.pod && now.pod.id !== state.pod?.id) return { kind: 'note', change: arrivalIn(now.pod, state) };

  if (attempt) {
    // A new charm is the usual cure for a broken one, so it starts with a clean slate.
    if (attempt.charmVersion !== charmVersionOf(application) || isObsolete(attempt.hook, now))
      return { kind: 'note', change: { attempt: undefined } };
    if (forced || resolution?.mode === 'skip') return run(attempt.hook, true);
    return resolution || now.retryIsDue ? run(attempt.hook) : otherwise;
  }
  if (resolution) return { kind: 'note', change: { resolutionId } };
  const hook = nextHook(state, now);
  const isTasksTurn = task !== undefined && now.taskHasWaited;
  if (hook) return isTasksTurn && !leaving && !isLifeCycle(hook, state) ? otherwise : run(hook);
  if (state.data.relations.some((relation) => hasMoved(relation, now.address))) return { kind: 'readdress' };
  return !isTasksTurn && now.updateStatusIsDue ? run({ name: 'update-status' }) : otherwise;
}
