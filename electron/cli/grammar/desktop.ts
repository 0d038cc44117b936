// The grammar of the commands that are about Slipway itself.
import { existsSync } from 'node:fs';
import { Argument, type Command, InvalidArgumentError } from 'commander';
import { SETTING_NAMES } from '../../../shared/common/settings.ts';
import { settingsFile } from '../../engine/settings/file.ts';
import type { Invocation } from '../invocation.ts';

/** These commands reach no network and start no run, so they neither wait for the settings nor fail with them. */
const WITHOUT_SETTINGS = /^(cluster list|about|completion|__complete|history|settings .*)$/;

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

function pathOf(command: Command): string {
  return command.parent?.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}

function registerSettings(program: Command, call: () => Invocation): void {
  program.hook('preAction', async (_program, command) => {
    const hasAny = existsSync(settingsFile()) || process.env.SLIPWAY_EXTRA_CA_CERTS;
    if (hasAny && !WITHOUT_SETTINGS.test(pathOf(command)))
      await (await import('../machine/settings.ts')).apply({ mayBeDamaged: command.name() === 'support-bundle' });
  });

  const settings = program
    .command('settings')
    .description('show and change time limits, the proxy, certificates and more');
  settings
    .command('list', { isDefault: true })
    .description('show every setting')
    .action(async () => (await import('../machine/settings.ts')).list(call()));
  settings
    .command('set')
    .description('change a setting, for the window too')
    .addArgument(new Argument('<setting>', 'which one').choices(SETTING_NAMES))
    .argument('<value>', 'its value; "-" reads it from standard input, for a proxy with a password')
    .action(async (name, value) => (await import('../machine/settings.ts')).set(call(), name, value));
  settings
    .command('reset')
    .description('put a setting, or all of them, back to the default')
    .addArgument(new Argument('[setting]', 'which one').choices(SETTING_NAMES))
    .action(async (name) => (await import('../machine/settings.ts')).reset(call(), name));
}

export function registerDesktopCommands(program: Command, call: () => Invocation): void {
  registerSettings(program, call);
  program
    .command('history')
    .description("list past runs, or show one run's steps and log")
    .argument('[run]', "a run's id")
    .option('--cluster <name>', 'only the runs on this cluster and its models')
    .option('-m, --model <model>', 'only the runs on this model')
    .option('--limit <count>', 'how many to list (default: 20)', positive)
    .action(async (id, options) => (await import('../machine/history.ts')).history(call(), id, options));
  program
    .command('support-bundle')
    .description('write versions, checks, history and logs to a file, with secrets masked')
    .argument('[name]', "the cluster's name (default: every cluster and model)")
    .requiredOption('-o, --output <file>', 'the ZIP file to write, or a .tar.gz')
    .action(async (name, options) => (await import('../machine/support.ts')).supportBundle(call(), name, options));
  program
    .command('about')
    .description('show the versions of Slipway and its components')
    .action(async () => (await import('../machine/about.ts')).about(call()));
  program
    .command('completion')
    .description('print a script that completes commands and names in your shell')
    .addArgument(new Argument('<shell>', 'which shell').choices(['bash', 'zsh', 'fish']))
    .action(async (shell) => (await import('../completion/scripts.ts')).printScript(call(), shell));
  program
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action(async (words) => (await import('../completion/complete.ts')).printCompletions(call(), program, words));
}
