import type { UpgradePlan } from '../../../../shared/common/models/upgrade.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import { modelPlan, checkingSignal } from '../model-run.ts';
import { openModel } from '../open-model.ts';
import { prepareUpgrade, type UpgradeRequest } from './plan.ts';
import { upgradeSteps } from './steps.ts';

export interface UpgradeOptions extends PlanOptions {
  /** Hears the changes that the run will make. */
  onUpgradePlan?: (plan: UpgradePlan) => void;
}

/** Changes nothing, and throws what the upgrade itself would refuse. */
export async function previewUpgrade(request: UpgradeRequest, signal?: AbortSignal): Promise<UpgradePlan> {
  return (await prepareUpgrade(await openModel(request.ref, signal), request, signal)).plan;
}

export async function planUpgrade(request: UpgradeRequest, options: UpgradeOptions): Promise<Plan> {
  const signal = checkingSignal(options);
  const model = await openModel(request.ref, signal);
  const upgrade = await prepareUpgrade(model, request, signal);
  options.onUpgradePlan?.(upgrade.plan);
  const work = { steps: upgradeSteps(model, upgrade), subject: request.application };
  return modelPlan(model, request.operation, work, options);
}
