// An SSHCluster: the endpoint, the control planes that are yet to be made, and what is left on the hosts at the end.
import { SlipwayError } from '../../shared/common/errors.ts';
import { hostsIn } from '../../shared/common/hosts.ts';
import { isTrue, type KubeObject } from '../../shared/node/kube/objects.ts';
import type { SSHCluster, SSHMachine } from '../../electron/engine/platforms/ssh/crds.ts';
import { API_PORT } from '../../electron/engine/platforms/ssh/questions.ts';
import { condition, report, pausedCondition, setFinalizer } from '../contract.ts';
import { freeHosts, hostAt } from './claims.ts';
import { giveBack, takeIntoUse } from './host-use.ts';
import { type ClusterScope, FINALIZER, reportReady, type Scope, withLatest } from './objects.ts';
import { wakeOnPodChanges } from './wake.ts';

export interface ControlPlane extends KubeObject {
  spec: { replicas?: number; version: string };
}

const READY = condition('Ready', true, 'Ready');
const PROVISIONED = { initialization: { provisioned: true }, failure: undefined };

async function endpointOfOnlyHost({
  infrastructure,
  hosts,
  signal,
}: ClusterScope): Promise<{ host: string; port: number }> {
  const [first] = hostsIn(infrastructure.spec.hosts, undefined);
  if (first) return { host: await hosts.at(first).nodeAddress(first, signal), port: API_PORT };
  throw new SlipwayError('no-free-host', 'No host is for a control plane.', {
    remedy: 'Give one the role control-plane.',
  });
}

export async function reconcileCluster(
  scope: ClusterScope,
  controlPlane: ControlPlane | undefined,
  machines: readonly SSHMachine[],
): Promise<void> {
  const { kube } = scope;
  let object = await setFinalizer(kube, scope.infrastructure, FINALIZER, true);
  if (!object.spec.controlPlaneEndpoint)
    object = await kube.patch(object, { spec: { controlPlaneEndpoint: await endpointOfOnlyHost(scope) } });
  await report(kube, object, [READY, pausedCondition(false)], PROVISIONED);
  if (!controlPlane) return;
  if (isTrue(scope.cluster, 'ControlPlaneInitialized'))
    await wakeOnPodChanges({ ...scope, infrastructure: object }, controlPlane);

  // Control planes are made one after another, but their hosts can be prepared together. A machine reports any failure.
  const { replicas = 1, version } = controlPlane.spec;
  const claimed = machines.filter(({ spec }) => spec.address && !spec.pool).length;
  const isAbandoned = (address: string): boolean =>
    object.spec.usedHosts?.some((one) => one.address === address && one.abandoned) === true;
  const next = freeHosts(object, machines, undefined).slice(0, Math.max(replicas - claimed, 0));
  await Promise.allSettled(
    next.filter(({ address }) => !isAbandoned(address)).map((host) => takeIntoUse(scope, host, version)),
  );
}

export async function deleteCluster(scope: Scope, object: SSHCluster): Promise<void> {
  await reportReady(scope, object, condition('Ready', false, 'Deleting', 'Cleaning the hosts'));
  const outcomes = await Promise.allSettled(
    (object.spec.usedHosts ?? []).map(({ address, abandoned }) =>
      giveBack(scope, object, hostAt(object, address), { mayAbandon: abandoned }),
    ),
  );
  const failed = outcomes.find((outcome) => outcome.status === 'rejected');
  if (failed) throw failed.reason;
  await withLatest(scope, object, (latest) => setFinalizer(scope.kube, latest, FINALIZER, false));
}
