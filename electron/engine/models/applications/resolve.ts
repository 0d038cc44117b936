import { randomUUID } from 'node:crypto';
import { InputError } from '../../../../shared/common/errors.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { modelPlan, UNLOCKED, checkingSignal } from '../model-run.ts';
import { type Change, changeApplication } from './application.ts';
import type { Observed } from './progress/observe.ts';
import { awaitApplication, settledResult } from './progress/settle.ts';
import { agentWait, hookFailure, settlingWait, type Wait } from './progress/waits.ts';
import { openUnit } from './unit.ts';

/** If another unit has failed too, the application cannot settle, so this waits only for the unit `name`. */
function resolutionWait(application: string, name: string, revision: number, observed: Observed): Wait {
  const unit = observed.units.find((one) => one.name === name);
  const dying = observed.record?.life === 'dying';
  const cannotSettle = !observed.record || dying || observed.units.some(({ agent }) => agent.state === 'error');
  // The unit has finished leaving, and its pod must go too.
  if (!unit) return cannotSettle ? undefined : settlingWait(application, revision, observed);
  const caughtUp = unit.observedRevision >= revision;
  if (caughtUp && unit.agent.state === 'error') throw hookFailure(application, unit, dying);
  if (!caughtUp || unit.agent.state !== 'idle') return agentWait(application, observed, name) ?? `${name} to go on`;
  return cannotSettle ? undefined : settlingWait(application, revision, observed);
}

export async function planResolve(request: RequestFor<'resolve'>, options: PlanOptions): Promise<Plan> {
  const { ref, unit: unitName, skip } = request;
  const { model, record, unit } = await openUnit(ref, unitName, checkingSignal(options));
  // A unit is in error between two automatic retries, but `executing` during one.
  const lastHook = unit.history.findLast(({ name }) => name !== 'exec' && !name.startsWith('action:'));
  if (unit.agent.state !== 'error' && !(unit.agent.state === 'executing' && lastHook?.outcome === 'failed'))
    throw new InputError('nothing-to-resolve', `${unit.name} has no failed hook.`, {
      remedy: `\`slipway model status ${model.name}\` shows the state of every unit.`,
    });
  const resolution = { id: randomUUID(), mode: skip ? 'skip' : 'retry' } as const;
  const change: Change = ({ resolutions }) => ({ resolutions: { ...resolutions, [unit.name]: resolution } });
  const step: Step = {
    id: 'resolve',
    title: skip ? 'Skip the failed hook' : 'Run the failed hook again',
    async run(context): Promise<void> {
      const { revision } = await changeApplication(model, record.name, change, context.signal);
      const waitOf = (observed: Observed): Wait => resolutionWait(record.name, unit.name, revision, observed);
      context.setResult(settledResult(record.name, await awaitApplication(model, record.name, waitOf, context)));
    },
  };
  return modelPlan(model, 'resolve', { steps: [step], subject: unit.name, locks: UNLOCKED }, options);
}
