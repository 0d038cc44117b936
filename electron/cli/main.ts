// The command line: its grammar, and how a command's end becomes an exit code. Commands load when they are used.
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { Command, CommanderError } from 'commander';
import packageJson from '../../package.json' with { type: 'json' };
import { InputError } from '../../shared/errors.ts';
import { registerAppCommands } from './app-commands.ts';
import { collect, duration, withLogFilters } from './arguments.ts';
import { registerCloudCommands } from './cloud-commands.ts';
import { registerComponentCommands } from './component-commands.ts';
import { registerCredentialCommands } from './credential-commands.ts';
import { registerDesktopCommands } from './desktop-commands.ts';
import { registerHandoverCommands } from './handover-commands.ts';
import { invocation, type Invocation } from './invocation.ts';
import { registerModelCommands } from './model-commands.ts';
import { registerOperatorCommands } from './operator-commands.ts';
import { Output } from './output.ts';

// Beside the bundles, where only their owner writes. A read-only install just goes without.
enableCompileCache(join(import.meta.dirname, 'compiled'));

const ownArguments = process.argv.slice(2);
// Known before parsing, so that a command line that does not parse is also reported as JSON.
const output = new Output(ownArguments.find((word) => word === '--json' || word === '--') === '--json');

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
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: () => undefined })
  .exitOverride();

const call = (): Invocation => invocation(output, program.opts());

program
  .command('doctor')
  .description('check this machine and the components')
  .action(async () => (await import('./doctor.ts')).doctor(call()));

program
  .command('system')
  .description('the local Cluster API control plane')
  .command('run')
  .description('run the bare system until interrupted, for provider authors')
  .option('--platform <platform>', "also run this platform's controllers")
  .option('-v, --verbose', 'print the log of every process')
  .action(async (options) => (await import('./system-run.ts')).systemRun(call(), options));

const cluster = program.command('cluster').description('create and operate clusters');
const onCluster = (name: string, description: string): Command =>
  cluster.command(name).description(description).argument('<name>', "the cluster's name");

cluster
  .command('create')
  .description('create a cluster and wait until it can run pods')
  .argument('[name]', "the cluster's name, in place of the answers file's")
  .option('-f, --file <answers>', 'an answers file, as the wizard saves it')
  .option('--platform <platform>', 'where to build it (default: local)')
  .option('--set <key=value>', 'set an answer or a variable; may be repeated', collect)
  .option(
    '--secrets <where>',
    'keep secrets in the keychain, in an owner-only file, or ask each time: keychain, file or ask',
  )
  .option('--repair <check>', 'carry out the fix that this check offers; may be repeated', collect)
  .option('--dry-run', 'print the manifests and start nothing')
  .action(async (name, options) => (await import('./create.ts')).create(call(), name, options));
cluster
  .command('list')
  .description('list the clusters')
  .action(async () => (await import('./list.ts')).list(call()));
onCluster('status', "show a cluster's state, programs, nodes and pods").action(async (name) =>
  (await import('./status.ts')).status(call(), name),
);
onCluster('kubeconfig', "print a cluster's kubeconfig, or add it to your own")
  .option('--merge', 'add it to your own kubeconfig, and keep a backup of that')
  .option('--into <file>', 'the file to add it to (default: $KUBECONFIG, then ~/.kube/config)')
  .option('--as <name>', "the context's name (default: the cluster's)")
  .option('--use', 'make it the current context')
  .action(async (name, options) => (await import('./kubeconfig.ts')).kubeconfig(call(), name, options));
withLogFilters(onCluster('logs', 'print the logs of every process')).action(async (name, options) =>
  (await import('./logs.ts')).logs(call(), name, options),
);
onCluster('resume', 'finish an interrupted create, scale, upgrade, move or delete').action(async (name) =>
  (await import('./operate.ts')).resume(call(), name),
);
onCluster('stop', 'stop a local cluster and keep its data').action(async (name) =>
  (await import('./operate.ts')).stop(call(), name),
);
onCluster('start', 'start a stopped local cluster').action(async (name) =>
  (await import('./operate.ts')).start(call(), name),
);
onCluster('load', "add an image to a local cluster's node")
  .argument('<image.tar>', 'an archive from docker save, podman save or ctr images export')
  .action(async (name, archive) => (await import('./operate.ts')).load(call(), name, archive));
onCluster('delete', 'delete a cluster and all its data')
  .option('--force', 'pass Cluster API over, for a cluster whose state is damaged')
  .option('--abandon', 'forget a cloud cluster whose machines may still run, and set its state aside')
  .action(async (name, options) => (await import('./operate.ts')).remove(call(), name, options));
registerCloudCommands(cluster, call);
registerHandoverCommands(cluster, call);

registerModelCommands(program, call);
registerAppCommands(program, call);
registerOperatorCommands(program, call);
registerComponentCommands(program, call);
registerCredentialCommands(program, call);
registerDesktopCommands(program, call);

try {
  await program.parseAsync(ownArguments, { from: 'user' });
} catch (error) {
  if (!(error instanceof CommanderError)) output.fail(error);
  else if (error.exitCode !== 0) {
    const message = error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, '');
    output.fail(new InputError('usage', message, { remedy: 'Add --help to see how the command is used.' }));
  }
}
await output.exit();
