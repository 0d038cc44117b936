import type { Kube } from '../../../shared/node/kube/client.ts';
import { CLUSTER, type Cluster, isCluster, isReferredTo } from '../../../shared/node/kube/cluster-api.ts';
import { identityOf, type KubeObject } from '../../../shared/node/kube/objects.ts';
import { Reconciler } from '../../../shared/node/kube/reconciler.ts';
import { watchKinds } from '../../../shared/node/kube/watch.ts';
import { observe } from '../../../shared/node/async/observe.ts';
import {
  LOCAL_CLUSTER,
  LOCAL_CONTROL_PLANE,
  type LocalCluster,
  type LocalControlPlane,
} from '../../../electron/engine/platforms/local/crds.ts';
import { LocalMachine, machineFolder } from '../../../electron/engine/platforms/local/host/machine.ts';
import { logReconcileError, logWatchProblem } from '../../contract.ts';
import { reconcileControlPlane } from './control-plane.ts';
import { reconcileInfrastructure } from './infrastructure.ts';

export interface ProviderSetting {
  kube: Kube;
  /** The folder that holds each cluster's machine. */
  machines: string;
  mayLaunch: boolean;
  signal: AbortSignal;
}

/** Reconciles both local kinds whenever they, their Cluster or their machine change. */
export function runProvider(setting: ProviderSetting): void {
  const { kube, machines, signal } = setting;
  let objects: KubeObject[] = [];
  const ofKind = <Found extends KubeObject>(kind: string): Found[] =>
    objects.filter((one): one is Found => one.kind === kind);
  const machineOf = ({ metadata }: KubeObject): LocalMachine =>
    new LocalMachine(machineFolder(machines, metadata.namespace ?? '', metadata.name));
  const ownerOf = ({ metadata }: KubeObject): Cluster | undefined =>
    objects
      .filter(isCluster)
      .find((cluster) => metadata.ownerReferences?.some(({ uid }) => uid === cluster.metadata.uid));

  async function reconcile(key: string): Promise<void> {
    const object = objects.find((one) => identityOf(one) === key);
    if (!object) return;
    const cluster = ownerOf(object);
    const partner = <Found extends KubeObject>(
      kind: string,
      role: 'infrastructureRef' | 'controlPlaneRef',
    ): Found | undefined =>
      ofKind<Found>(kind).find((one) => cluster && isReferredTo(one, cluster, cluster.spec[role]));

    if (object.kind === LOCAL_CLUSTER.kind) {
      const controlPlane = partner<LocalControlPlane>(LOCAL_CONTROL_PLANE.kind, 'controlPlaneRef');
      await reconcileInfrastructure(object as LocalCluster, {
        ...setting,
        cluster,
        controlPlane,
        machine: machineOf(object),
      });
    } else {
      const infrastructure = partner(LOCAL_CLUSTER.kind, 'infrastructureRef');
      const machine = infrastructure && machineOf(infrastructure);
      await reconcileControlPlane(object as LocalControlPlane, { kube, cluster, machine });
    }
  }

  const reconciler = new Reconciler(reconcile, logReconcileError, signal);
  const requestAll = (): void =>
    objects.filter((one) => !isCluster(one)).forEach((one) => reconciler.request(identityOf(one)));
  const everyMachine = (): LocalMachine[] => ofKind(LOCAL_CLUSTER.kind).map(machineOf);

  const lookAtMachines = observe(
    {
      folders: () => everyMachine().flatMap((machine) => machine.statusFolders),
      read: () => Promise.all(everyMachine().map((machine) => machine.status())),
    },
    requestAll,
    signal,
  );
  const update = (latest: KubeObject[]): void => {
    objects = latest;
    requestAll();
    lookAtMachines();
  };
  watchKinds(
    kube,
    [CLUSTER, LOCAL_CLUSTER, LOCAL_CONTROL_PLANE].map((kind) => ({ ...kind, onProblem: logWatchProblem })),
    update,
    signal,
  );
}
