import { type Command, InvalidArgumentError } from 'commander';
import { collect } from './arguments.ts';
import type { Invocation } from './invocation.ts';

function count(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, 0 or more.');
}

export function registerCloudCommands(cluster: Command, call: () => Invocation): void {
  const onCluster = (name: string, description: string): Command =>
    cluster.command(name).description(description).argument('<name>', "the cluster's name");

  onCluster('scale', 'change how many machines a cloud cluster has')
    .option('--workers <count>', 'how many workers', count)
    .option('--control-planes <count>', 'how many control planes', count)
    .option('--pool <name>', 'which group of workers, if its template has several')
    .action(async (name, options) => (await import('./cloud.ts')).scale(call(), name, options));
  onCluster('upgrade', "upgrade a cloud cluster's Kubernetes, control plane first")
    .requiredOption('--to <version>', 'such as v1.35.0')
    .option('--set <key=value>', 'a new answer, such as the image for that version; may be repeated', collect)
    .action(async (name, options) => (await import('./cloud.ts')).upgrade(call(), name, options));
  onCluster('reconcile', "run a cloud cluster's controllers until interrupted").action(async (name) =>
    (await import('./cloud.ts')).reconcile(call(), name),
  );
  onCluster('credentials', 'give a cloud cluster new secrets, from the environment or a prompt')
    .option('--set <key=value>', 'a new answer about the account, such as the user name; may be repeated', collect)
    .option('--secrets <where>', 'keep them somewhere else: keychain, file or ask')
    .action(async (name, options) => (await import('./cloud.ts')).credentials(call(), name, options));
}
