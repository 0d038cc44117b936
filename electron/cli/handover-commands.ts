import type { Command } from 'commander';
import type { Invocation } from './invocation.ts';

const PASSPHRASE_FILE = [
  '--passphrase-file <file>',
  'read the passphrase from here, in place of SLIPWAY_PASSPHRASE or a prompt',
] as const;

export function registerHandoverCommands(cluster: Command, call: () => Invocation): void {
  cluster
    .command('move')
    .description("hand a cloud cluster's management over, or take it back")
    .argument('<name>', "the cluster's name")
    .option('--to-self', 'to the cluster itself')
    .option('--to-kubeconfig <file>', 'to a management cluster')
    .option('--to-directory <folder>', 'to a folder for `clusterctl move --from-directory`; it holds Secrets in clear')
    .option('--back', 'to this workstation again; also undoes an unfinished move')
    .option('--from-kubeconfig <file>', 'with --back: where it is now, if that is not where it was moved')
    .option('--context <name>', "the kubeconfig's context (default: its current one)")
    .option('--force', 'with --back: the other cluster of an unfinished move is gone for good')
    .action(async (name, options) => (await import('./handover.ts')).move(call(), name, options));
  cluster
    .command('backup')
    .description('write an encrypted file from which another workstation can manage a cloud cluster')
    .argument('<name>', "the cluster's name")
    .requiredOption('-o, --output <file>', 'the file to write')
    .option(...PASSPHRASE_FILE)
    .action(async (name, options) => (await import('./handover-backup.ts')).backup(call(), name, options));
  cluster
    .command('restore')
    .description('manage a cloud cluster from its backup')
    .argument('<file>', 'a file that `cluster backup` wrote')
    .option(...PASSPHRASE_FILE)
    .option('--secrets <where>', 'where to keep its secrets: keychain, file or ask')
    .action(async (file, options) => (await import('./handover-backup.ts')).restore(call(), file, options));
}
