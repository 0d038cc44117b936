// Waits on applications from inside a run.
import { unitAsObserved } from '../../views/standing.ts';
import type { UnitView } from '../../../../../shared/common/models/views.ts';
import type { ConditionNode } from '../../../../../shared/common/runs.ts';
import { hasStatus } from '../../../../../shared/node/kube/client.ts';
import { Reconciler } from '../../../../../shared/node/kube/reconciler.ts';
import { watchUntil } from '../../../../../shared/node/async/wait.ts';
import type { Step, StepContext } from '../../../runs/run.ts';
import type { Model } from '../../open-model.ts';
import { liveStateOf, observeApplication, type Observed } from './observe.ts';
import { needsReconcile, reconcileSidecar } from './reconcile-sidecar.ts';
import { settlingWait, type Wait } from './waits.ts';

/** The `result` of a run that ends when the units have settled. */
export type SettledResult = {
  application: string;
  units: { name: string; leader: boolean; status: string; message: string; pod?: string; address?: string }[];
};

function unitsIn(observed: Observed): UnitView[] {
  const live = liveStateOf(observed);
  return observed.units.map((unit) => unitAsObserved(unit, live));
}

function unitNode({ name, agent, workload, pod }: UnitView, leader: string | undefined): ConditionNode {
  const resting = agent.state === 'idle';
  return {
    kind: 'Unit',
    name,
    role: name === leader ? 'Leader' : 'Unit',
    state: resting && pod?.ready !== false ? 'ready' : 'waiting',
    summary: (resting ? [workload.status, workload.message] : [agent.state, agent.message]).filter(Boolean).join(': '),
    conditions: [],
    children: [],
  };
}

function treeOf(name: string, observed: Observed, wait: Wait): ConditionNode {
  const { record, status } = observed;
  return {
    kind: 'Application',
    name,
    role: 'Application',
    state: record?.life === 'dying' ? 'deleting' : wait ? 'waiting' : 'ready',
    summary: wait ? `Waiting for ${wait}` : 'Ready',
    conditions: [],
    children: unitsIn(observed).map((unit) => unitNode(unit, status?.leader)),
  };
}

function showWaits(model: Model, waits: { tree: ConditionNode; wait: Wait }[], context: StepContext): void {
  const wait = waits.find((one) => one.wait)?.wait;
  const children = waits.map(({ tree }) => tree);
  const whole: ConditionNode = {
    kind: 'Model',
    name: model.name,
    role: 'Model',
    state: wait ? 'waiting' : 'ready',
    summary: wait ? `Waiting for ${wait}` : 'Ready',
    conditions: [],
    children,
  };
  context.showTree(children.length === 1 && children[0] ? children[0] : whole);
  if (wait) context.waitingFor(wait);
}

/** Until `waitOf` has nothing left to wait for in any application, or throws. Reconciles StatefulSets meanwhile. */
async function awaitApplications(
  model: Model,
  names: readonly string[],
  waitOf: (observed: Observed, name: string) => Wait,
  context: StepContext,
): Promise<Map<string, Observed>> {
  const all = new Map<string, Observed>();
  if (names.length === 0) return all;
  const onProblem = (problem: string): void => context.waitingFor(`the API server: ${problem}`);
  const onError = (error: unknown): void => {
    if (!hasStatus(error, 0, 404, 429, 500, 502, 503, 504)) context.fail(error);
  };
  function watch(listener: (all: Map<string, Observed>) => void, signal: AbortSignal): void {
    const reconciler = new Reconciler((name) => reconcileSidecar(model, name, signal), onError, signal);
    for (const name of names) {
      const learn = (observed: Observed): void => {
        if (needsReconcile(observed)) reconciler.request(name);
        if (all.set(name, observed).size === names.length) listener(all);
      };
      observeApplication(model, name, learn, onProblem, signal);
    }
  }
  function evaluate(): Map<string, Observed> | false {
    // Two watches of the relations could each look settled, at different moments.
    const { relations } = all.get(names[0] ?? '') as Observed;
    const waits = names.map((name) => {
      const observed = { ...(all.get(name) as Observed), relations };
      const wait = waitOf(observed, name);
      return { wait, tree: treeOf(name, observed, wait) };
    });
    showWaits(model, waits, context);
    return waits.every(({ wait }) => !wait) && new Map(all);
  }
  return watchUntil(watch, evaluate, context.signal);
}

export async function awaitApplication(
  model: Model,
  name: string,
  waitOf: (observed: Observed) => Wait,
  context: StepContext,
): Promise<Observed> {
  return (await awaitApplications(model, [name], waitOf, context)).get(name) as Observed;
}

/** Until all have settled at one moment, each at its revision or a later one. */
export function awaitSettled(
  model: Model,
  revisions: Record<string, number>,
  context: StepContext,
): Promise<Map<string, Observed>> {
  const waitOf = (observed: Observed, name: string): Wait => settlingWait(name, revisions[name] ?? 0, observed);
  return awaitApplications(model, Object.keys(revisions), waitOf, context);
}

export function settledResult(application: string, observed: Observed): SettledResult {
  return {
    application,
    units: unitsIn(observed).map(({ name, workload, pod }) => ({
      name,
      leader: name === observed.status?.leader,
      status: workload.status,
      message: workload.message,
      pod: pod?.name,
      address: pod?.address,
    })),
  };
}

/** `revision` is a function because an earlier step of the run sets it. */
export function settleStep(model: Model, name: string, revision: () => number): Step {
  return {
    id: 'settle',
    title: 'Wait for the units to settle',
    async run(context): Promise<void> {
      const observed = await awaitApplication(model, name, (now) => settlingWait(name, revision(), now), context);
      context.setResult(settledResult(name, observed));
    },
  };
}
