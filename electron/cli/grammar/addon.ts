// The grammar of `slipway addon`.
import type { Command } from 'commander';
import type { Invocation } from '../invocation.ts';

export function registerAddonCommands(program: Command, call: () => Invocation): void {
  const addon = program.command('addon').description("list, add and remove a cluster's add-ons");
  const onCluster = (name: string, description: string): Command =>
    addon.command(name).description(description).requiredOption('--cluster <name>', "one of Slipway's clusters");

  onCluster('list', 'list the add-ons that a cluster has or can have, with their health and updates').action(
    async (options) => (await import('../cluster/addons.ts')).list(call(), options),
  );
  onCluster('add', 'add an add-on, or update or repair one, and wait until it is ready')
    .argument('<addon>', "the add-on's name")
    .action(async (name, options) => (await import('../cluster/addons.ts')).add(call(), name, options));
  onCluster('remove', 'remove an add-on; it destroys no data')
    .argument('<addon>', "the add-on's name")
    .action(async (name, options) => (await import('../cluster/addons.ts')).remove(call(), name, options));
}
