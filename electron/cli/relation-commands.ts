// The grammar of `slipway app relate`, `unrelate` and `relations`.
import type { Command } from 'commander';
import type { Invocation } from './invocation.ts';
import { withModel } from './model-options.ts';

export function registerRelationCommands(app: Command, call: () => Invocation): void {
  const onPair = (name: string, description: string): Command =>
    withModel(app.command(name).description(description))
      .argument('<app>', 'an application, or APP:ENDPOINT')
      .argument('<other>', 'the other one');

  onPair('relate', 'relate two applications and wait until both have settled').action(async (one, other, options) =>
    (await import('./app-relations.ts')).relate(call(), one, other, options),
  );
  onPair('unrelate', 'remove a relation and wait until both applications have settled')
    .option('--force', 'delete it at once, without waiting for its units')
    .action(async (one, other, options) => (await import('./app-relations.ts')).unrelate(call(), one, other, options));
  withModel(app.command('relations').description('show relations and their data, with secrets masked'))
    .argument('[app]', "only this application's")
    .option('--reveal', 'mask nothing')
    .action(async (name, options) => (await import('./app-relations.ts')).relations(call(), name, options));
}
