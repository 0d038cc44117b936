import type { UpgradePlan, UpgradeRequest } from '../../../../shared/common/models/upgrade.ts';
import type { ModelRef } from '../../../../shared/common/models/views.ts';
import type { Run } from '../../runs/run.ts';
import { beginModelRun, checkingSignal, type OperationOptions } from '../model-run.ts';
import { openModel } from '../open-model.ts';
import { prepareUpgrade } from './plan.ts';
import { upgradeSteps } from './steps.ts';

export interface UpgradeOptions extends OperationOptions {
  /** Hears the plan that the run follows, before it changes anything. */
  onPlan?: (plan: UpgradePlan) => void;
}

/** Changes nothing, and throws what the upgrade itself would refuse. */
export async function planUpgrade(ref: ModelRef, request: UpgradeRequest, signal?: AbortSignal): Promise<UpgradePlan> {
  return (await prepareUpgrade(await openModel(ref, signal), request, signal)).plan;
}

async function begin(ref: ModelRef, request: UpgradeRequest, options: UpgradeOptions): Promise<Run> {
  const { timeoutMs, onPlan } = options;
  const signal = checkingSignal(options);
  const model = await openModel(ref, signal);
  const upgrade = await prepareUpgrade(model, request, signal);
  onPlan?.(upgrade.plan);
  const subject = request.application;
  const operation = subject === undefined ? 'upgrade-model' : 'upgrade-operator';
  return beginModelRun(model, operation, upgradeSteps(model, upgrade), { timeoutMs, subject });
}

export function upgradeOperator(
  ref: ModelRef,
  request: UpgradeRequest & { application: string },
  options: UpgradeOptions = {},
): Promise<Run> {
  return begin(ref, request, options);
}

export function upgradeModel(
  ref: ModelRef,
  { version, force }: UpgradeRequest,
  options: UpgradeOptions = {},
): Promise<Run> {
  return begin(ref, { version, force }, options);
}
