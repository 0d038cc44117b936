// The grammar of `slipway components`.
import type { Command } from 'commander';
import type { Invocation } from '../invocation.ts';
import { collect } from './arguments.ts';

export function registerComponentCommands(program: Command, call: () => Invocation): void {
  const components = program
    .command('components')
    .description('install, check and carry over the programs that Slipway runs');
  components
    .command('list')
    .description('list the components, and check their hashes')
    .action(async () => (await import('../machine/components.ts')).list(call()));
  components
    .command('install')
    .description('build or repair what a platform needs, ahead of time')
    .argument('<platform...>', 'a platform, a component, or "all"')
    .action(async (words) => (await import('../machine/components.ts')).install(call(), words));
  components
    .command('export')
    .description('write the installed components to a file, for a machine with no network')
    .argument('<file>', 'the ZIP file to write')
    .option('--platform <platform>', 'only what this platform needs, or this component; may be repeated', collect)
    .action(async (file, options) => (await import('../machine/components.ts')).exportTo(call(), file, options));
  components
    .command('import')
    .description('check and install the components in an exported file')
    .argument('<file>', 'a file from `components export`')
    .action(async (file) => (await import('../machine/components.ts')).importFrom(call(), file));
  components
    .command('add')
    .description("add a Cluster API provider of your own as a platform, or supply Nutanix's manager")
    .argument('<name>', 'what to call the platform')
    .requiredOption('--manager <file>', 'its manager program, built for this machine')
    .option('--components <file>', 'its infrastructure-components.yaml')
    .option('--template <file>', 'the clusterctl template to use when the answers name none')
    .option('--allow-exposed-webhook', 'let other computers reach its webhook where it cannot be kept on loopback')
    .action(async (name, files) => (await import('../machine/providers.ts')).add(call(), { name, ...files }));
  components
    .command('remove')
    .description('remove a provider or a manager that you added')
    .argument('<name>', 'the name that it was added under')
    .action(async (name) => (await import('../machine/providers.ts')).remove(call(), name));
}
