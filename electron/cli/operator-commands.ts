// The grammar of `operator upgrade` and `model upgrade`.
import type { Command } from 'commander';
import { AGENT_VERSION } from '../../shared/models/agent-image.ts';
import type { Invocation } from './invocation.ts';
import { modelRefOf, withModel, withTarget } from './model-options.ts';

function upgradeCommand(parent: Command, description: string): Command {
  return parent
    .command('upgrade')
    .description(description)
    .option('--to <version>', 'the version to run', AGENT_VERSION)
    .option('--force', 'allow a downgrade')
    .option('--dry-run', 'print the plan and change nothing');
}

export function registerOperatorCommands(program: Command, call: () => Invocation): void {
  const operator = program.command('operator').description("an application's operator");
  withModel(upgradeCommand(operator, 'move an operator and its workload to another version, or roll back'))
    .argument('<app>', "the application's name")
    .option('--base <base>', "for an operator of Juju's with no juju-init, the base to give it (default: ubuntu@20.04)")
    .action(async (application, options) =>
      (await import('./operator-upgrade.ts')).upgrade(call(), modelRefOf(options), application, options),
    );

  const model = program.commands.find((command) => command.name() === 'model') ?? program.command('model');
  withTarget(upgradeCommand(model, "move a model's operator to another version, or roll back"))
    .argument('<model>', "the model's name")
    .action(async (name, options) =>
      (await import('./operator-upgrade.ts')).upgrade(
        call(),
        modelRefOf({ ...options, model: name }),
        undefined,
        options,
      ),
    );
}
