import type { UpgradeChange, UpgradePlan } from '../../../shared/common/models/upgrade.ts';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import { previewUpgrade } from '../../engine/models/upgrade/upgrade.ts';
import { type Invocation, withinLimit } from '../invocation.ts';
import { runToSuccess } from '../terminal/follow-run.ts';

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
  const settings = { ref, version: to, force, base };
  const request =
    application === undefined
      ? ({ operation: 'upgrade-model', ...settings } as const)
      : ({ operation: 'upgrade-operator', application, ...settings } as const);
  if (dryRun) {
    const plan = await previewUpgrade(request, withinLimit(invocation));
    return output.succeed({ plan }, planText(plan));
  }

  const planned = Promise.withResolvers<UpgradePlan>();
  const onUpgradePlan = (plan: UpgradePlan): void => {
    output.event({ type: 'plan', plan });
    output.progress(planText(plan));
    planned.resolve(plan);
  };
  const { operation, notes } = await runToSuccess(invocation, request, { onUpgradePlan });
  const plan = await planned.promise;
  output.succeed({ operation, plan, notes }, `Done: ${subjectOf(plan)} is at ${plan.toVersion}.`);
}
