// The grammar of `slipway app`.
import type { Command } from 'commander';
import type { Invocation } from '../invocation.ts';
import { collect, duration, wholeNumber } from './arguments.ts';
import { withStorageChoice } from './storage.ts';
import { withModel } from './target.ts';

const CHARM = 'a .charm file, an unpacked one, a folder with charmcraft.yaml, or example:NAME';
const UNIT = 'such as web/0, or web/leader';

function withTrust(command: Command): Command {
  return command.option('--trust', 'let the charm use the whole cluster and its hosts');
}

function withCharmOptions(command: Command): Command {
  return withTrust(command)
    .option('--config <key=value>', "set one of the charm's options; may be repeated", collect)
    .option('--config-file <file>', 'set options from a YAML file')
    .option(
      '--resource <name=value>',
      "an image, a YAML file with registrypath, username and password, or a file resource's path; may be repeated",
      collect,
    )
    .option('--base-image <image>', "the image that hooks run on (default: Slipway's for the charm's base)")
    .option('--channel <channel>', 'for a charm from Charmhub, such as latest/edge')
    .option('--revision <number>', 'for a charm from Charmhub, one exact revision', wholeNumber);
}

export function registerAppCommands(program: Command, call: () => Invocation): void {
  const app = program.command('app').description("deploy and operate a model's applications");
  const inModel = (name: string, description: string): Command => withModel(app.command(name).description(description));
  const onApplication = (name: string, description: string): Command =>
    inModel(name, description).argument('<app>', "the application's name");

  app.commandsGroup('In a model:');
  withCharmOptions(inModel('deploy', 'deploy a charm or a bundle, and wait until its units have settled'))
    .argument('<charm>', `${CHARM}; also a name on Charmhub, or a bundle's YAML file`)
    .argument('[app]', "the application's name (default: the charm's)")
    .option('-n, --units <count>', 'how many units (default: 1)', wholeNumber)
    .option(
      '--storage <name=choice>',
      'a size, a StorageClass and a count, such as data=fast,10G; may be repeated',
      collect,
    )
    .option('--update-status-interval <duration>', 'how often update-status runs (default: 5m)', duration)
    .option('--no-retry-hooks', 'leave a failed hook alone until it is resolved')
    .action(async (charm, name, options) =>
      (await import('../application/operate.ts')).deploy(call(), charm, name, options),
    );
  withTrust(onApplication('config', "change an application's options, or with none given, show them"))
    .argument('[key=value...]', 'the options to set')
    .option('--config-file <file>', 'set options from a YAML file')
    .option('--reset <key>', 'put an option back to its default; may be repeated', collect)
    .option('--reveal', 'also show the values that look secret')
    .action(async (name, pairs, options) =>
      (await import('../application/operate.ts')).config(call(), name, pairs, options),
    );
  withStorageChoice(
    onApplication('scale', "change the number of an application's units"),
    'the volumes of the units that go',
    { isKept: true },
  )
    .argument('<count>', 'how many units', wholeNumber)
    .action(async (name, units, options) =>
      (await import('../application/operate.ts')).scale(call(), name, units, options),
    );
  withCharmOptions(
    onApplication('refresh', 'move an application to another version of its charm, or to other resources'),
  )
    .argument('<charm>', `${CHARM}; also a name on Charmhub`)
    .action(async (name, charm, options) =>
      (await import('../application/operate.ts')).refresh(call(), name, charm, options),
    );
  withStorageChoice(onApplication('remove', 'remove an application with its units and secrets'), 'its volumes', {
    isKept: true,
  })
    .option('--force', 'skip hooks that fail, and an agent that does not answer')
    .action(async (name, options) => (await import('../application/operate.ts')).remove(call(), name, options));

  onApplication('open', "forward an application's port to this machine until interrupted, and show the address")
    .option('--port <port>', "the application's port (default: the likeliest to be a web page)", wholeNumber)
    .option('--local-port <port>', 'the port on 127.0.0.1 (default: a free one)', wholeNumber)
    .action(async (name, options) => (await import('../application/open.ts')).open(call(), name, options));
  inModel('run', "run one of the charm's actions on a unit")
    .argument('<unit>', UNIT)
    .argument('<action>', "the action's name")
    .argument('[key=value...]', 'its parameters; dotted keys nest, and a list is written as JSON')
    .action(async (unit, action, pairs, options) =>
      (await import('../application/tasks.ts')).run(call(), unit, action, pairs, options),
    );
  inModel('exec', "run a command in a unit's pod, where hook commands work")
    .argument('<unit>', UNIT)
    .argument('<command...>', 'the command and its arguments, after "--"')
    .option('--operator', "for a podspec charm: run it in the operator's pod, not the workload's")
    .action(async (unit, command, options) =>
      (await import('../application/tasks.ts')).exec(call(), unit, command, options),
    );
  inModel('resolve', "run a unit's failed hook again")
    .argument('<unit>', UNIT)
    .option('--skip', 'count the hook as done, and go on')
    .action(async (unit, options) => (await import('../application/operate.ts')).resolve(call(), unit, options));

  registerRelationCommands(app, call);

  app.commandsGroup('Finding a charm, with no cluster:');
  app
    .command('inspect')
    .description('check a charm, and show its options, resources and actions')
    .argument('<charm>', CHARM)
    .action(async (charm) => (await import('../application/inspect.ts')).inspect(call(), charm));
  app
    .command('examples')
    .description('list the charms and bundles that come with Slipway')
    .action(async () => (await import('../application/examples.ts')).examples(call()));

  registerStoreCommands(app, call);
}

function registerRelationCommands(app: Command, call: () => Invocation): void {
  const onPair = (name: string, description: string): Command =>
    withModel(app.command(name).description(description))
      .argument('<app>', 'an application, or APP:ENDPOINT')
      .argument('<other>', 'the other one');

  onPair('relate', 'relate two applications and wait until both have settled').action(async (one, other, options) =>
    (await import('../application/relations.ts')).relate(call(), one, other, options),
  );
  onPair('unrelate', 'remove a relation and wait until both applications have settled')
    .option('--force', 'delete it at once, without waiting for its units')
    .action(async (one, other, options) =>
      (await import('../application/relations.ts')).unrelate(call(), one, other, options),
    );
  withModel(app.command('relations').description('show relations and their data, with secrets masked'))
    .argument('[app]', "only this application's")
    .option('--reveal', 'mask nothing')
    .action(async (name, options) => (await import('../application/relations.ts')).relations(call(), name, options));
}

function registerStoreCommands(app: Command, call: () => Invocation): void {
  app
    .command('search')
    .description('search Charmhub for charms')
    .argument('[words...]', 'what to look for')
    .action(async (words) => (await import('../application/store.ts')).search(call(), words));
  app
    .command('info')
    .description("list a Charmhub charm's channels and revisions")
    .argument('<name>', "the charm's name on Charmhub")
    .action(async (name) => (await import('../application/store.ts')).info(call(), name));
}
