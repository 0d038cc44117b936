// The flags that say which cluster and which model.
import { type Command, Option } from 'commander';
import type { ModelRef, Target } from '../../../shared/common/models/views.ts';

export interface TargetOptions {
  cluster?: string;
  kubeconfig?: string;
  context?: string;
}

export interface ModelOptions extends TargetOptions {
  model: string;
}

export function withTarget(command: Command): Command {
  return command
    .addOption(new Option('--cluster <name>', "one of Slipway's clusters").conflicts(['kubeconfig', 'context']))
    .option('--kubeconfig <file>', 'any cluster, by its kubeconfig (default: $KUBECONFIG, then ~/.kube/config)')
    .option('--context <name>', 'a context of the kubeconfig (default: the current one)')
    .hook('preAction', async () => {
      const { cluster } = command.opts<TargetOptions>();
      if (cluster === undefined) return;
      // A refused connection would not say that the cluster is stopped. Any other problem is for the command to find.
      const absence = await (await import('../../engine/clusters/absence.ts')).absenceOf(cluster);
      if (absence?.code === 'cluster-stopped') throw absence;
    });
}

export function withModel(command: Command): Command {
  return withTarget(command.requiredOption('-m, --model <model>', "the model's name"));
}

export function targetOf({ cluster, kubeconfig, context }: TargetOptions): Target {
  return cluster === undefined ? { kubeconfig, context } : { cluster };
}

export function modelRefOf(options: ModelOptions): ModelRef {
  return { target: targetOf(options), model: options.model };
}
