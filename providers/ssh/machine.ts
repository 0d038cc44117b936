// An SSHMachine: it claims a host, prepares it, carries out its bootstrap data, and in the end cleans the host.
import { SlipwayError } from '../../shared/common/errors.ts';
import { hostTitle, type PlacedHost } from '../../shared/common/hosts.ts';
import { conditionOf, isTrue } from '../../shared/node/kube/objects.ts';
import type { SSHCluster, SSHMachine } from '../../electron/engine/platforms/ssh/crds.ts';
import { isConnectionFailure, ScriptError } from '../../electron/engine/platforms/ssh/host/failures.ts';
import { condition, pausedCondition, report, setFinalizer } from '../contract.ts';
import { bootstrap, jobOf, type NodeIdentity } from './bootstrap.ts';
import { claimHost, hostAt } from './claims.ts';
import { removeEtcdMember } from './etcd-member.ts';
import { giveBack, takeIntoUse } from './host-use.ts';
import { type ClusterScope, FINALIZER, type Machine, reportReady, withLatest } from './objects.ts';

const READY = condition('Ready', true, 'Ready');
const PROVISIONED = { initialization: { provisioned: true }, failure: undefined };

async function identityOf(
  { hosts, signal }: ClusterScope,
  host: PlacedHost,
  { metadata }: SSHMachine,
): Promise<NodeIdentity> {
  const server = hosts.at(host);
  return {
    name: host.name ?? (await server.facts(signal)).hostname.toLowerCase(),
    address: await server.nodeAddress(host, signal),
    // Of the machine, not the host, so that a replaced machine's Node is never taken for its successor's.
    providerID: `ssh://${metadata.name}`,
  };
}

async function provision(scope: ClusterScope, object: SSHMachine, { spec }: Machine, host: PlacedHost): Promise<void> {
  const { kube, signal } = scope;
  const title = hostTitle(host);
  const say = (reason: string, message: string, fields?: object): Promise<void> =>
    reportReady(scope, object, condition('Ready', false, reason, message), { failure: undefined, ...fields });
  const { version, bootstrap: { dataSecretName } = {} } = spec;
  if (!version)
    throw new SlipwayError('invalid-version', 'The Machine names no Kubernetes version.', {
      remedy: 'Set its spec.version.',
    });

  // Before it says anything, so that a host that stays silent keeps its failure on show.
  const node = await identityOf(scope, host, object);
  const addresses = [
    { type: 'Hostname', address: node.name },
    { type: 'InternalIP', address: node.address },
  ];
  await takeIntoUse(scope, host, version, () =>
    say('Preparing', `sending programs and images to ${title}`, { addresses }),
  );
  if (!dataSecretName) return say('Prepared', `${title} waits for its bootstrap data`, { addresses });
  await say('Bootstrapping', `kubeadm is running on ${title}`, { addresses });
  await bootstrap(scope, { machine: object, host, node, dataSecretName });
  await kube.patch(object, { spec: { providerID: node.providerID } }, '', signal);
  await finish(scope, object, host);
}

/** The job's log holds the join token. Without the job, only `providerID` keeps kubeadm from being run again. */
async function finish(scope: ClusterScope, object: SSHMachine, host: PlacedHost): Promise<void> {
  await scope.hosts.at(host).ssh.forgetJob(jobOf(object), scope.signal);
  await reportReady(scope, object, READY, PROVISIONED);
}

export async function reconcileMachine(scope: ClusterScope, found: SSHMachine, machine: Machine): Promise<void> {
  const { kube, hosts, infrastructure, signal } = scope;
  if (found.spec.providerID && found.status?.initialization?.provisioned)
    return report(kube, found, [READY, pausedCondition(false)], PROVISIONED);
  const isWaiting = conditionOf(found, 'Ready')?.reason === 'Prepared' && !isTrue(found, 'Paused');
  if (isWaiting && !machine.spec.bootstrap?.dataSecretName) return;
  // The watch may not yet have shown the `providerID` that the last reconcile set.
  const latest = await kube.find<SSHMachine>(found, signal);
  if (!latest || latest.metadata.deletionTimestamp) return;
  const object = await setFinalizer(kube, latest, FINALIZER, true);
  const host = hostAt(infrastructure, object.spec.address ?? (await claimHost(scope, object)), object.spec.pool);
  try {
    await (object.spec.providerID ? finish(scope, object, host) : provision(scope, object, machine, host));
  } catch (error) {
    const server = hosts.at(host);
    server.forget();
    if (error instanceof ScriptError) await server.refuseIfStopping(signal);
    throw error;
  }
}

/** Cluster API removes the etcd member only of a machine that has a Node. Wiping one that votes could cost the quorum. */
async function undoJoin(scope: ClusterScope, object: SSHMachine, host: PlacedHost): Promise<void> {
  const address = object.status?.addresses?.find(({ type }) => type === 'InternalIP')?.address;
  if (!address) return;
  await scope.hosts
    .at(host)
    .ssh.forgetJob(jobOf(object), scope.signal)
    .catch((error: unknown) => {
      if (!isConnectionFailure(error)) throw error;
    });
  await removeEtcdMember(scope, address);
}

export async function deleteMachine(scope: ClusterScope, object: SSHMachine): Promise<void> {
  const { kube, cluster, infrastructure } = scope;
  const { address, pool, providerID } = object.spec;
  if (!object.metadata.finalizers?.includes(FINALIZER)) return;
  // A host that never answered holds nothing, and need not answer now.
  const { usedHosts = [] } = ((await kube.find<SSHCluster>(infrastructure, scope.signal)) ?? infrastructure).spec;
  if (address && (providerID || usedHosts.some((one) => one.address === address))) {
    const host = hostAt(infrastructure, address, pool);
    if (!object.status?.failure)
      await reportReady(scope, object, condition('Ready', false, 'Deleting', `cleaning ${hostTitle(host)}`));
    const hasPeers = isTrue(cluster, 'ControlPlaneInitialized') && !cluster.metadata.deletionTimestamp;
    if (!pool && !providerID && hasPeers) await undoJoin(scope, object, host);
    await giveBack(scope, infrastructure, host, { machine: object });
  }
  await withLatest(scope, object, (latest) => setFinalizer(kube, latest, FINALIZER, false));
}
