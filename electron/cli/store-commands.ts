// The grammar of the `slipway app` commands that browse Charmhub.
import type { Command } from 'commander';
import type { Invocation } from './invocation.ts';

export function registerStoreCommands(app: Command, call: () => Invocation): void {
  app
    .command('search')
    .description('search Charmhub for charms')
    .argument('[words...]', 'what to look for')
    .action(async (words) => (await import('./app-store.ts')).search(call(), words));
  app
    .command('info')
    .description("list a Charmhub charm's channels and revisions")
    .argument('<name>', "the charm's name on Charmhub")
    .action(async (name) => (await import('./app-store.ts')).info(call(), name));
}
