import type { Command } from 'commander';
import { collect } from './arguments.ts';
import type { Invocation } from './invocation.ts';
import { registerProviderCommands } from './providers.ts';

export function registerComponentCommands(program: Command, call: () => Invocation): void {
  const components = program.command('components').description('the programs that Slipway runs');
  components
    .command('list')
    .description('list the components, and check their hashes')
    .action(async () => (await import('./components.ts')).list(call()));
  components
    .command('install')
    .description('build or repair what a platform needs, ahead of time')
    .argument('<platform...>', 'a platform, a component, or "all"')
    .action(async (words) => (await import('./components.ts')).install(call(), words));
  components
    .command('export')
    .description('write the installed components to a file, for a machine with no network')
    .argument('<file>', 'the ZIP file to write')
    .option('--platform <platform>', 'only what this platform needs, or this component; may be repeated', collect)
    .action(async (file, options) => (await import('./components.ts')).exportTo(call(), file, options));
  components
    .command('import')
    .description('check and install the components in an exported file')
    .argument('<file>', 'a file from `components export`')
    .action(async (file) => (await import('./components.ts')).importFrom(call(), file));
  registerProviderCommands(components, call);
}
