// The grammar of `slipway model`, `operator`, `contexts` and `volume`.
import type { Command } from 'commander';
import { AGENT_VERSION } from '../../../shared/common/models/agent-image.ts';
import type { Invocation } from '../invocation.ts';
import { duration, withLogFilters } from './arguments.ts';
import { withStorageChoice } from './storage.ts';
import { modelRefOf, withModel, withTarget } from './target.ts';

export function registerModelCommands(program: Command, call: () => Invocation): void {
  const model = program.command('model').description('add and remove models: namespaces in which charms run');
  const onModel = (name: string, description: string): Command =>
    withTarget(model.command(name).description(description).argument('<model>', "the model's name"));

  onModel('add', 'add a model, or repair one, and wait until its operator is ready')
    .option('--image-repository <repository>', "push Slipway's images here; needed unless the cluster is a local one")
    .option('--registry-username <name>', 'for a private repository; the password is $SLIPWAY_REGISTRY_PASSWORD')
    .option('--registry-password-stdin', 'read that password from standard input instead')
    .option('--no-push', 'the repository already holds the images')
    .option('--storage-class <name>', "for the volume of charm archives (default: the cluster's)")
    .action(async (name, options) => (await import('../model/add.ts')).add(call(), name, options));
  withTarget(model.command('list').description("list a cluster's models")).action(async (options) =>
    (await import('../model/status.ts')).list(call(), options),
  );
  onModel('status', "show a model's applications and units").action(async (name, options) =>
    (await import('../model/status.ts')).status(call(), name, options),
  );
  withLogFilters(onModel('logs', 'print the logs of its operators, hooks and workloads')).action(
    async (name, options) => (await import('../model/access.ts')).logs(call(), name, options),
  );
  onModel('token', "print a short-lived token that can run commands in the model's pods")
    .option('--duration <duration>', 'how long it lasts, from 10m to 24h (default: 10m)', duration)
    .action(async (name, options) => (await import('../model/access.ts')).token(call(), name, options));
  onModel('export', "write a model's applications and relations as a bundle")
    .option('-o, --output <file>', 'where to write it (default: standard output)')
    .option('--with-charms', "copy the charms and files that are not Charmhub's into charms/ beside it")
    .option('--with-secrets', 'also write the options that look like passwords')
    .action(async (name, options) => (await import('../model/export.ts')).exportModel(call(), name, options));
  withStorageChoice(onModel('remove', 'remove a model with its applications'), 'its volumes')
    .option('--force', 'run no hooks')
    .action(async (name, options) => (await import('../model/remove.ts')).remove(call(), name, options));
  registerUpgradeCommands(program, model, call);
  program
    .command('contexts')
    .description('list the kubeconfig contexts that --context can name')
    .option('--kubeconfig <file>', 'only this file (default: $KUBECONFIG, then ~/.kube/config)')
    .action(async (options) => (await import('../model/status.ts')).contexts(call(), options));
}

function upgradeCommand(parent: Command, description: string): Command {
  return parent
    .command('upgrade')
    .description(description)
    .option('--to <version>', 'the version to run', AGENT_VERSION)
    .option('--force', 'allow a downgrade')
    .option('--dry-run', 'print the plan and change nothing');
}

function registerUpgradeCommands(program: Command, model: Command, call: () => Invocation): void {
  const operator = program.command('operator').description("upgrade the agent that runs an application's hooks");
  withModel(upgradeCommand(operator, "move an application's operator to another version; a failure rolls back"))
    .argument('<app>', "the application's name")
    .option('--base <base>', "for an operator of Juju's with no juju-init, the base to give it (default: ubuntu@20.04)")
    .action(async (application, options) =>
      (await import('../model/upgrade.ts')).upgrade(call(), modelRefOf(options), application, options),
    );

  withTarget(upgradeCommand(model, "move a model's operator to another version; a failure rolls back"))
    .argument('<model>', "the model's name")
    .action(async (name, options) =>
      (await import('../model/upgrade.ts')).upgrade(
        call(),
        modelRefOf({ ...options, model: name }),
        undefined,
        options,
      ),
    );
}

export function registerVolumeCommands(program: Command, call: () => Invocation): void {
  const volume = program.command('volume').description("list a model's volumes, and destroy those that were kept");
  withModel(volume.command('list').description("list the volumes of a model's applications, kept ones too")).action(
    async (options) => (await import('../model/volumes.ts')).list(call(), options),
  );
  withModel(volume.command('remove').description('destroy a kept volume, with its data'))
    .argument('<volume>', "the volume's name, as `volume list` shows it")
    .action(async (name, options) => (await import('../model/volumes.ts')).remove(call(), name, options));
}
