// Waits on an application from inside a run.
import type { UnitStatusRecord } from '../../../shared/models/records.ts';
import type { ConditionNode } from '../../../shared/runs.ts';
import { watchUntil } from '../../process/wait.ts';
import type { Step, StepContext } from '../../runs/run.ts';
import type { Model } from '../open-model.ts';
import { observeApplication, type Observed } from './observe.ts';
import { settlingWait, type Wait } from './verdict.ts';

/** The `result` of a run that ends when the units have settled. */
export type SettledResult = {
  application: string;
  units: { name: string; leader: boolean; status: string; message: string; pod?: string; address?: string }[];
};

function unitNode({ name, agent, workload, pod }: UnitStatusRecord, leader: string | undefined): ConditionNode {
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

function treeOf(name: string, { record, status, units }: Observed, wait: Wait): ConditionNode {
  return {
    kind: 'Application',
    name,
    role: 'Application',
    state: record?.life === 'dying' ? 'deleting' : wait ? 'waiting' : 'ready',
    summary: wait ? `Waiting for ${wait}` : 'Ready',
    conditions: [],
    children: units.map((unit) => unitNode(unit, status?.leader)),
  };
}

/** Until `waitOf` has nothing left to wait for, or throws. */
export function awaitApplication(
  model: Model,
  name: string,
  waitOf: (observed: Observed) => Wait,
  context: StepContext,
): Promise<Observed> {
  const onProblem = (problem: string): void => context.waitingFor(`the API server: ${problem}`);
  return watchUntil<Observed, Observed>(
    (listener, signal) => observeApplication(model, name, listener, onProblem, signal),
    (observed) => {
      const wait = waitOf(observed);
      context.showTree(treeOf(name, observed, wait));
      if (wait) context.waitingFor(wait);
      return !wait && observed;
    },
    context.signal,
  );
}

export function settledResult(application: string, { status, units }: Observed): SettledResult {
  return {
    application,
    units: units.map(({ name, workload, pod }) => ({
      name,
      leader: name === status?.leader,
      status: workload.status,
      message: workload.message,
      pod: pod?.name,
      address: pod?.address,
    })),
  };
}

/** `revision` is asked when the step starts, since an earlier step makes it. */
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
