// The grammar of `slipway cluster` and `slipway credentials`.
import type { Command } from 'commander';
import type { OperationRequest } from '../../../shared/common/requests.ts';
import type { Invocation } from '../invocation.ts';
import { collect, fingerprints, wholeNumber, withLogFilters } from './arguments.ts';
import { withStorageChoice } from './storage.ts';

const PASSPHRASE_FILE = [
  '--passphrase-file <file>',
  'read the passphrase from here, in place of SLIPWAY_PASSPHRASE or a prompt',
] as const;

const HOST_KEY = [
  '--host-key <fingerprint>',
  'on your own servers: approve the unknown host key that has this fingerprint; may be repeated',
  fingerprints,
] as const;

const ON_NODES = "the volumes on the machines' own disks";

function onCluster(cluster: Command, name: string, description: string): Command {
  return cluster.command(name).description(description).argument('<name>', "the cluster's name");
}

/** For a command whose arguments are its whole request. */
async function run(invocation: Invocation, request: OperationRequest): Promise<void> {
  await (await import('../cluster/follow.ts')).runOnCluster(invocation, request);
}

export function registerClusterCommands(program: Command, call: () => Invocation): void {
  const cluster = program.command('cluster').description('create and operate clusters');

  cluster.commandsGroup('For any cluster:');
  cluster
    .command('create')
    .description('create a cluster and wait until it can run pods')
    .argument('[name]', "the cluster's name, in place of the answers file's")
    .option('-f, --file <answers>', 'an answers file, as the wizard saves it')
    .option(
      '--platform <platform>',
      'local (the default), ssh, aws, azure, gcp, openstack, vsphere, powervs, ibmcloud, nutanix, or one that you added',
    )
    .option('--set <key=value>', 'an answer, such as workers=3 or AWS_REGION=eu-west-1; may be repeated', collect)
    .option(
      '--secrets <where>',
      'keep secrets in the keychain, in an owner-only file, or ask each time: keychain, file or ask',
    )
    .option('--repair <check>', 'carry out the fix that this check offers; may be repeated', collect)
    .option(...HOST_KEY)
    .option('--dry-run', 'print the manifests and start nothing')
    .optionsGroup('For production (each but --node-proxy may be repeated):')
    .option('--pool <name,key=value>', 'a pool of workers, such as web,size=3,machineType=m6i.large,spot', collect)
    .option('--zone <zone>', 'a zone for the workers whose pool names none', collect)
    .option('--tag <key=value>', 'a tag on what the cloud bills', collect)
    .option('--api-allowed-range <cidr>', 'a range that may reach the API server', collect)
    .option('--feature-gate <name=true|false>', 'for the control plane and every kubelet', collect)
    .option('--api-server-arg <name=value>', 'an argument of the API server', collect)
    .option('--controller-manager-arg <name=value>', 'an argument of the controller manager', collect)
    .option('--scheduler-arg <name=value>', 'an argument of the scheduler', collect)
    .option('--kubelet-arg <name=value>', 'an argument of every kubelet', collect)
    .option('--registry-mirror <registry=url>', "where the nodes pull a registry's images from", collect)
    .option('--node-proxy <url>', "the nodes' proxy for HTTP and HTTPS")
    .option('--node-no-proxy <host>', 'a host, domain or range that the nodes reach directly', collect)
    .option('--authority <file>', 'a CA certificate that the nodes trust', collect)
    .option('--patch <kind[/name]=json>', 'a merge patch on the generated objects', collect)
    .action(async (name, options) => (await import('../cluster/create.ts')).create(call(), name, options));
  cluster
    .command('list')
    .description('list the clusters')
    .action(async () => (await import('../cluster/list.ts')).list(call()));
  onCluster(cluster, 'status', "show a cluster's state, programs, nodes and pods").action(async (name) =>
    (await import('../cluster/status.ts')).status(call(), name),
  );
  onCluster(cluster, 'kubeconfig', "print a cluster's kubeconfig, or add it to your own")
    .option('--merge', 'add it to your own kubeconfig, and keep a backup of that')
    .option('--into <file>', 'the file to add it to (default: $KUBECONFIG, then ~/.kube/config)')
    .option('--as <name>', "the context's name (default: the cluster's)")
    .option('--use', 'make it the current context')
    .action(async (name, options) => (await import('../cluster/kubeconfig.ts')).kubeconfig(call(), name, options));
  withLogFilters(onCluster(cluster, 'logs', 'print the logs of every process')).action(async (name, options) =>
    (await import('../cluster/logs.ts')).logs(call(), name, options),
  );
  onCluster(cluster, 'resume', 'finish an interrupted create, scale, replace, upgrade, move or delete').action((name) =>
    run(call(), { operation: 'resume', name }),
  );
  withStorageChoice(
    onCluster(cluster, 'delete', 'delete a cluster, with its load balancers'),
    'the volumes of a cluster on your servers or in a cloud',
  )
    .option('--force', 'pass Cluster API over, for a cluster whose state is damaged or whose host is gone')
    .option('--abandon', 'forget a cluster whose machines may still run, and set its state aside')
    .action(async (name, options) => (await import('../cluster/delete.ts')).remove(call(), name, options));
  registerLocalCommands(cluster.commandsGroup('For a local cluster:'), call);
  registerCloudCommands(cluster.commandsGroup('For a cluster in a cloud:'), call);
  registerHandoverCommands(cluster, call);
}

function registerLocalCommands(cluster: Command, call: () => Invocation): void {
  onCluster(cluster, 'stop', 'stop a local cluster and keep its data').action((name) =>
    run(call(), { operation: 'stop', name }),
  );
  onCluster(cluster, 'start', 'start a stopped local cluster').action((name) =>
    run(call(), { operation: 'start', name }),
  );
  onCluster(cluster, 'load', 'add an image to the nodes of a local or ssh cluster')
    .argument('<image.tar>', 'an archive from docker save, podman save or ctr images export')
    .action((name, file) => run(call(), { operation: 'load', name, file }));
}

function registerCloudCommands(cluster: Command, call: () => Invocation): void {
  withStorageChoice(onCluster(cluster, 'scale', 'change how many machines a cluster has'), ON_NODES)
    .option('--workers <count>', 'how many workers', wholeNumber)
    .option('--control-planes <count>', 'how many control planes', wholeNumber)
    .option('--pool <name>', 'which group of workers, if it has several')
    .option('--host <address>', 'on your own servers, one more host for that group; may be repeated', collect)
    .option(...HOST_KEY)
    .action(async (name, options) => (await import('../cluster/cloud.ts')).scale(call(), name, options));
  withStorageChoice(onCluster(cluster, 'upgrade', "upgrade a cluster's Kubernetes, control plane first"), ON_NODES)
    .requiredOption('--to <version>', 'such as v1.35.0; the old version takes an unfinished upgrade back')
    .option('--set <key=value>', 'a new answer, such as the image for that version; may be repeated', collect)
    .action(async (name, options) => (await import('../cluster/cloud.ts')).upgrade(call(), name, options));
  onCluster(cluster, 'machines', "list a cluster's machines with their health and volumes, and its spare hosts").action(
    async (name) => (await import('../cluster/machines.ts')).machines(call(), name),
  );
  withStorageChoice(onCluster(cluster, 'replace', 'take one machine out, and bring up another in its place'), ON_NODES)
    .argument('<machine>', 'the name of the machine, of its node or of its host')
    .option(
      '--host <address>',
      'on your own servers: the host that takes over (default: a spare, or else the same host)',
    )
    .option('--node-address <ip>', 'the address at which the other hosts reach that host')
    .option(...HOST_KEY)
    .action(async (name, machine, options) =>
      (await import('../cluster/machines.ts')).replace(call(), name, machine, options),
    );
  onCluster(cluster, 'clean-host', 'make a spare of a host that was unreachable when its machine was removed')
    .argument('<host>', "the host's address or name")
    .action((name, host) => run(call(), { operation: 'clean-host', name, host }));
  withStorageChoice(
    onCluster(cluster, 'renew-certificates', "renew the control plane's certificates and the kubeconfig for a year"),
    ON_NODES,
  ).action(async (name, options) => (await import('../cluster/cloud.ts')).renewCertificates(call(), name, options));
  onCluster(cluster, 'reconcile', "run a cluster's controllers until interrupted").action((name) =>
    run(call(), { operation: 'reconcile', name }),
  );
  onCluster(cluster, 'credentials', 'give a cloud cluster new secrets, from the environment or a prompt')
    .option('--set <key=value>', 'a new answer about the account, such as the user name; may be repeated', collect)
    .option('--secrets <where>', 'keep them somewhere else: keychain, file or ask')
    .action(async (name, options) => (await import('../cluster/cloud.ts')).credentials(call(), name, options));
}

function registerHandoverCommands(cluster: Command, call: () => Invocation): void {
  onCluster(cluster, 'move', "hand a cloud cluster's management over, or take it back")
    .option('--to-self', 'to the cluster itself')
    .option('--to-kubeconfig <file>', 'to a management cluster')
    .option('--to-directory <folder>', 'to a folder for `clusterctl move --from-directory`; it holds Secrets in clear')
    .option('--back', 'to this workstation again; also undoes an unfinished move')
    .option('--from-kubeconfig <file>', 'with --back: where it is now, if that is not where it was moved')
    .option('--context <name>', "the kubeconfig's context (default: its current one)")
    .option('--force', 'with --back: the other cluster of an unfinished move is gone for good')
    .action(async (name, options) => (await import('../cluster/move.ts')).move(call(), name, options));
  onCluster(cluster, 'backup', 'write an encrypted file from which another workstation can manage a cluster')
    .requiredOption('-o, --output <file>', 'the file to write')
    .option(...PASSPHRASE_FILE)
    .action(async (name, options) => (await import('../cluster/backup.ts')).backup(call(), name, options));
  cluster
    .command('restore')
    .description('manage a cluster from its backup')
    .argument('<file>', 'a file that `cluster backup` wrote')
    .option(...PASSPHRASE_FILE)
    .option('--secrets <where>', 'where to keep its secrets: keychain, file or ask')
    .action(async (file, options) => (await import('../cluster/backup.ts')).restore(call(), file, options));
}

export function registerCredentialCommands(program: Command, call: () => Invocation): void {
  const credentials = program.command('credentials').description("keep a cloud account's secrets in the keychain");
  const onAccount = (name: string, description: string): Command =>
    credentials
      .command(name)
      .description(description)
      .option('-f, --file <answers>', 'an answers file that names the account')
      .option('--platform <platform>', "the account's platform")
      .option('--set <key=value>', 'set an answer; may be repeated', collect);

  onAccount('save', 'keep them for `cluster create`, from the environment or a prompt').action(async (options) =>
    (await import('../cluster/accounts.ts')).save(call(), options),
  );
  onAccount('forget', 'remove what `save` kept; each cluster keeps its own').action(async (options) =>
    (await import('../cluster/accounts.ts')).forget(call(), options),
  );
}
