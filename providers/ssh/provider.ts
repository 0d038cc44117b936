import { hasStatus, type Kube } from '../../shared/node/kube/client.ts';
import {
  CLUSTER,
  CLUSTER_NAME_LABEL,
  type Cluster,
  isCluster,
  isReferredTo,
  KUBEADM_CONTROL_PLANE,
  MACHINE,
} from '../../shared/node/kube/cluster-api.ts';
import { identityOf, type Kind, type KubeObject } from '../../shared/node/kube/objects.ts';
import { Reconciler } from '../../shared/node/kube/reconciler.ts';
import { watchKinds } from '../../shared/node/kube/watch.ts';
import {
  SSH_CLUSTER,
  SSH_MACHINE,
  type SSHCluster,
  type SSHMachine,
} from '../../electron/engine/platforms/ssh/crds.ts';
import {
  condition,
  isPaused,
  logReconcileError,
  logWatchProblem,
  pausedCondition,
  report,
  setFinalizer,
} from '../contract.ts';
import { Attempts } from './attempts.ts';
import { type ControlPlane, deleteCluster, reconcileCluster } from './cluster.ts';
import { Hosts } from './hosts.ts';
import { deleteMachine, reconcileMachine } from './machine.ts';
import { FINALIZER, type Machine, reportReady, type Scope } from './objects.ts';

/** Whoever deletes would rather hear soon that a host is off. */
const DELETION_PATIENCE_MS = 10_000;

export interface ProviderSetting {
  kube: Kube;
  /** For `ssh -F`. */
  configFile: string | undefined;
  /** The cluster's, which keeps the images that it has been given. */
  stateFolder: string;
  mayProvision: boolean;
  signal: AbortSignal;
}

/** What an object is being worked towards. The work is cut short when that changes. */
interface Aim {
  name: string;
  ended: AbortController;
  attempts: Attempts;
}

/** Reconciles SSHClusters and SSHMachines whenever they, or what they belong to, change. */
export function runProvider({ kube, configFile, stateFolder, mayProvision, signal }: ProviderSetting): void {
  const hosts = new Hosts(configFile, stateFolder);
  const aims = new Map<string, Aim>();
  let objects: KubeObject[] = [];
  const ofKind = <Found extends KubeObject>({ kind }: Kind): Found[] =>
    objects.filter((one): one is Found => one.kind === kind);
  const ownerOf = <Found extends KubeObject>({ metadata }: KubeObject, kind: Kind): Found | undefined =>
    ofKind<Found>(kind).find((one) => metadata.ownerReferences?.some(({ uid }) => uid === one.metadata.uid));
  const clusterOf = (object: KubeObject): Cluster | undefined =>
    ownerOf(object, CLUSTER) ??
    objects
      .filter(isCluster)
      .find(
        ({ metadata }) =>
          metadata.namespace === object.metadata.namespace &&
          metadata.name === object.metadata.labels?.[CLUSTER_NAME_LABEL],
      );
  const partOf = <Found extends KubeObject>(
    cluster: Cluster,
    kind: Kind,
    ref: 'infrastructureRef' | 'controlPlaneRef',
  ): Found | undefined => ofKind<Found>(kind).find((one) => isReferredTo(one, cluster, cluster.spec[ref]));

  function aimOf(object: KubeObject): 'pause' | 'delete' | 'idle' | 'build' {
    const cluster = clusterOf(object);
    if (isPaused(object, cluster)) return 'pause';
    if (object.metadata.deletionTimestamp) return 'delete';
    const isLeaving = [cluster, ownerOf(object, MACHINE)].some((one) => one?.metadata.deletionTimestamp);
    return mayProvision && cluster && !isLeaving ? 'build' : 'idle';
  }

  async function work(object: KubeObject, scope: Scope): Promise<void> {
    const aim = aimOf(object);
    if (aim === 'pause') return report(kube, object, [pausedCondition(true)]);
    if (aim === 'idle') return;
    if (object.kind === SSH_CLUSTER.kind && aim === 'delete') return deleteCluster(scope, object as SSHCluster);
    const cluster = clusterOf(object);
    const infrastructure = cluster && partOf<SSHCluster>(cluster, SSH_CLUSTER, 'infrastructureRef');
    if (!cluster || !infrastructure) {
      // Deleting the SSHCluster has cleaned every host.
      if (aim === 'delete') await setFinalizer(kube, object, FINALIZER, false);
      return;
    }
    const whole = { ...scope, cluster, infrastructure };
    if (object.kind === SSH_CLUSTER.kind)
      return reconcileCluster(
        whole,
        partOf<ControlPlane>(cluster, KUBEADM_CONTROL_PLANE, 'controlPlaneRef'),
        ofKind(SSH_MACHINE),
      );
    if (aim === 'delete') return deleteMachine(whole, object as SSHMachine);
    const machine = ownerOf<Machine>(object, MACHINE);
    if (machine) await reconcileMachine(whole, object as SSHMachine, machine);
  }

  async function reconcile(key: string): Promise<void> {
    const [object, aim] = [objects.find((one) => identityOf(one) === key), aims.get(key)];
    if (!object || !aim?.attempts.isDue) return;
    const scope = { kube, hosts, signal: AbortSignal.any([signal, aim.ended.signal]) };
    const startedAt = performance.now();
    try {
      await work(object, scope);
      aim.attempts = attemptsFor(aim.name);
    } catch (error) {
      if (scope.signal.aborted) return;
      if (hasStatus(error, 404, 409)) throw error;
      const failure = aim.attempts.failed(error, startedAt, () => reconciler.request(key));
      await reportReady(scope, object, condition('Ready', false, 'Failed', failure.message), { failure });
    }
  }
  const reconciler = new Reconciler(reconcile, logReconcileError, signal);

  function update(latest: KubeObject[]): void {
    objects = latest;
    const ours = [...ofKind(SSH_CLUSTER), ...ofKind(SSH_MACHINE)].filter(
      ({ metadata }) => metadata.annotations?.['cluster.x-k8s.io/managed-by'] === undefined,
    );
    const wanted = new Map(ours.map((object) => [identityOf(object), aimOf(object)]));
    for (const [key, { name, ended }] of aims) {
      if (wanted.get(key) === name) continue;
      ended.abort();
      aims.delete(key);
    }
    for (const [key, name] of wanted) {
      if (!aims.has(key)) aims.set(key, { name, ended: new AbortController(), attempts: attemptsFor(name) });
      reconciler.request(key);
    }
  }
  const kinds = [CLUSTER, MACHINE, KUBEADM_CONTROL_PLANE, SSH_CLUSTER, SSH_MACHINE];
  watchKinds(
    kube,
    kinds.map((kind) => ({ ...kind, onProblem: logWatchProblem })),
    update,
    signal,
  );
}

function attemptsFor(aim: string): Attempts {
  return new Attempts(aim === 'delete' ? DELETION_PATIENCE_MS : undefined);
}
