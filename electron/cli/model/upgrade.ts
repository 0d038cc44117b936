import type { UpgradeChange, UpgradePlan } from '../../../shared/common/models/upgrade.ts';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import { planUpgrade, upgradeModel, upgradeOperator } from '../../engine/models/upgrade/upgrade.ts';
import type { Invocation } from '../invocation.ts';
import { followToSuccess } from '../terminal/follow-run.ts';
import { limitsOf, withinLimit } from '../within-limit.ts';

interface Options {
  to: string;
  force?: boolean;
  base?: string;
  dryRun?: boolean;
}

function subjectOf({ application, model }: UpgradePlan): string {
  return application ? `the operator of "${application}"` : `the operator of the model "${model}"`;
}

function changeLines({ kind, name, fromImage, toImage, baseImage, pods }: UpgradeChange, index: number): string[] {
  return [
    `  ${index + 1}. ${kind} "${name}", replacing ${pods} ${pods === 1 ? 'pod' : 'pods'}`,
    `     ${fromImage ?? 'no agent'} → ${toImage}`,
    ...(baseImage ? [`     gets the init container juju-init, and runs on ${baseImage}`] : []),
  ];
}

function planText(plan: UpgradePlan): string {
  const { server, fromVersion, toVersion, downgrade, changes, notes } = plan;
  const heading =
    changes.length === 0
      ? `Nothing to change: on ${server}, ${subjectOf(plan)} is at ${toVersion}.`
      : `On ${server}, ${downgrade ? 'downgrade' : 'upgrade'} ${subjectOf(plan)} from ${fromVersion} to ${toVersion}:`;
  return [heading, ...changes.flatMap(changeLines), ...notes].join('\n');
}

export async function upgrade(
  invocation: Invocation,
  ref: ModelRef,
  application: string | undefined,
  { to, force, base, dryRun }: Options,
): Promise<void> {
  const { output } = invocation;
  const request = { version: to, force, base };
  if (dryRun) {
    const plan = await planUpgrade(ref, { ...request, application }, withinLimit(invocation));
    return output.succeed({ plan }, planText(plan));
  }

  const planned = Promise.withResolvers<UpgradePlan>();
  const onPlan = (plan: UpgradePlan): void => {
    output.event({ type: 'plan', plan });
    output.progress(planText(plan));
    planned.resolve(plan);
  };
  const options = { ...limitsOf(invocation), onPlan };
  const run = await (application === undefined
    ? upgradeModel(ref, request, options)
    : upgradeOperator(ref, { ...request, application }, options));
  const { operation, notes } = await followToSuccess(invocation, run);
  const plan = await planned.promise;
  output.succeed({ operation, plan, notes }, `Done: ${subjectOf(plan)} is at ${plan.toVersion}.`);
}
