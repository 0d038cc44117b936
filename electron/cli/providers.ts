import type { Command } from 'commander';
import type { ProviderFiles } from '../platforms/custom/manage.ts';
import type { Invocation } from './invocation.ts';

export function registerProviderCommands(components: Command, call: () => Invocation): void {
  components
    .command('add')
    .description("add a Cluster API provider of your own as a platform, or supply Nutanix's manager")
    .argument('<name>', 'what to call the platform')
    .requiredOption('--manager <file>', 'its manager program, built for this machine')
    .option('--components <file>', 'its infrastructure-components.yaml')
    .option('--template <file>', 'the clusterctl template to use when the answers name none')
    .action(async (name: string, files: Omit<ProviderFiles, 'name'>) => {
      const { output, interrupted } = call();
      const { addProvider } = await import('../platforms/custom/manage.ts');
      const sha256 = await addProvider({ name, ...files }, interrupted);
      output.progress('While this manager runs, its webhooks listen on every network interface of this machine.');
      output.succeed(
        { name, sha256 },
        `Added ${name}. Use it with --platform ${name}. Its manager's SHA-256 is ${sha256}.`,
      );
    });
  components
    .command('remove')
    .description('remove a provider or a manager that you added')
    .argument('<name>', 'the name that it was added under')
    .action(async (name: string) => {
      const { output } = call();
      await (await import('../platforms/custom/manage.ts')).removeProvider(name);
      output.succeed({ name }, `Removed ${name}.`);
    });
}
