// The whole grammar. It loads no command's code: each action imports its own.
import { Command, Help } from 'commander';
import packageJson from '../../../package.json' with { type: 'json' };
import { invocation, type Invocation } from '../invocation.ts';
import type { Output } from '../output.ts';
import { registerAddonCommands } from './addon.ts';
import { registerAppCommands } from './app.ts';
import { duration } from './arguments.ts';
import { registerClusterCommands, registerCredentialCommands } from './cluster.ts';
import { registerComponentCommands } from './components.ts';
import { registerDesktopCommands } from './desktop.ts';
import { registerModelCommands, registerVolumeCommands } from './model.ts';

const FIRST_STEPS = `
To begin:
  slipway cluster create demo
  slipway model add shop --cluster demo
  slipway app deploy example:web-and-db -m shop --cluster demo
  slipway app open web -m shop --cluster demo`;

/** Without "[options]", which nearly all have, so that the descriptions have room. */
function subcommandTerm(command: Command): string {
  return new Help().subcommandTerm(command).replace(' [options]', '');
}

function registerMachineCommands(program: Command, call: () => Invocation): void {
  program
    .command('doctor')
    .description('check this machine and the components')
    .action(async () => (await import('../machine/doctor.ts')).doctor(call()));

  program
    .command('system')
    .description('run Cluster API by itself, for provider authors')
    .command('run')
    .description('run the bare system until interrupted, for provider authors')
    .option('--platform <platform>', "also run this platform's controllers")
    .option('-v, --verbose', 'print the log of every process')
    .action(async (options) => (await import('../machine/system-run.ts')).systemRun(call(), options));
}

export function createProgram(output: Output): Command {
  const program = new Command('slipway')
    .description('From nothing to a running Kubernetes cluster. With no command, opens the window.')
    .version(packageJson.version)
    .option('--json', 'print one JSON object a line; the last is the result')
    .option('-y, --yes', 'ask no question before destroying')
    .option(
      '--timeout <duration>',
      'give up after this long, such as 90s or 15m (default: the setting, at first 10m, or 1h in a cloud)',
      duration,
    )
    .configureHelp({ showGlobalOptions: true, subcommandTerm })
    .addHelpText('after', FIRST_STEPS)
    .configureOutput({ outputError: () => undefined })
    .exitOverride();

  const call = (): Invocation => invocation(output, program.opts());

  registerClusterCommands(program.commandsGroup('Clusters and applications:'), call);
  registerAddonCommands(program, call);
  registerModelCommands(program, call);
  registerAppCommands(program, call);
  registerVolumeCommands(program, call);
  registerMachineCommands(program.commandsGroup('This machine:'), call);
  registerComponentCommands(program, call);
  registerCredentialCommands(program, call);
  registerDesktopCommands(program, call);
  for (const command of [program, ...program.commands])
    if (command.commands.length > 0) command.commandsGroup('Help:').helpCommand(true);
  return program;
}
