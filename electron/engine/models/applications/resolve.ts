import { randomUUID } from 'node:crypto';
import { InputError } from '../../../../shared/common/errors.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import type { Run, Step } from '../../runs/run.ts';
import { beginModelRun, checkingSignal, type OperationOptions } from '../model-run.ts';
import { type Change, changeApplication } from './application.ts';
import type { Observed } from './progress/observe.ts';
import { awaitApplication, settledResult } from './progress/settle.ts';
import { agentWait, hookFailure, settlingWait, type Wait } from './progress/verdict.ts';
import { openUnit } from './unit.ts';

export interface ResolveOptions extends OperationOptions {
  /** Count the failed hook as done, in place of running it again. */
  skip?: boolean;
}

/** Another unit's failure is not this one's, and the application cannot settle until that is resolved too. */
function resolutionWait(application: string, name: string, revision: number, observed: Observed): Wait {
  const unit = observed.units.find((one) => one.name === name);
  const dying = observed.record?.life === 'dying';
  const cannotSettle = !observed.record || dying || observed.units.some(({ agent }) => agent.state === 'error');
  // It has finished leaving, and its pod must go too.
  if (!unit) return cannotSettle ? undefined : settlingWait(application, revision, observed);
  const caughtUp = unit.observedRevision >= revision;
  if (caughtUp && unit.agent.state === 'error') throw hookFailure(application, unit, dying);
  if (!caughtUp || unit.agent.state !== 'idle') return agentWait(application, observed, name) ?? `${name} to go on`;
  return cannotSettle ? undefined : settlingWait(application, revision, observed);
}

export async function resolveUnit(ref: ModelRef, unitName: string, options: ResolveOptions = {}): Promise<Run> {
  const { model, record, unit } = await openUnit(ref, unitName, checkingSignal(options));
  // Between two automatic retries it is in error, and during one it is not.
  const lastHook = unit.history.findLast(({ name }) => name !== 'exec' && !name.startsWith('action:'));
  if (unit.agent.state !== 'error' && !(unit.agent.state === 'executing' && lastHook?.outcome === 'failed'))
    throw new InputError('nothing-to-resolve', `${unit.name} has no failed hook.`, {
      remedy: `\`slipway model status ${model.name}\` shows the state of every unit.`,
    });
  const resolution = { id: randomUUID(), mode: options.skip ? 'skip' : 'retry' } as const;
  const change: Change = ({ resolutions }) => ({ resolutions: { ...resolutions, [unit.name]: resolution } });
  const step: Step = {
    id: 'resolve',
    title: options.skip ? 'Skip the failed hook' : 'Run the failed hook again',
    async run(context): Promise<void> {
      const { revision } = await changeApplication(model, record.name, change, context.signal);
      const waitOf = (observed: Observed): Wait => resolutionWait(record.name, unit.name, revision, observed);
      context.setResult(settledResult(record.name, await awaitApplication(model, record.name, waitOf, context)));
    },
  };
  return beginModelRun(model, 'resolve', [step], { timeoutMs: options.timeoutMs, subject: unit.name });
}
