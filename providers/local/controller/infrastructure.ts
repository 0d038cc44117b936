import type { Kube } from '../../../shared/node/kube/client.ts';
import type { Cluster } from '../../../shared/node/kube/cluster-api.ts';
import { LOOPBACK } from '../../../shared/node/process/ports.ts';
import { overlap } from '../../../electron/engine/platforms/ranges.ts';
import {
  LOCAL_CONTROL_PLANE,
  type LocalCluster,
  type LocalControlPlane,
} from '../../../electron/engine/platforms/local/crds.ts';
import type { LocalMachine } from '../../../electron/engine/platforms/local/host/machine.ts';
import {
  cidrProblem,
  DEFAULT_POD_CIDR,
  DEFAULT_SERVICE_CIDR,
} from '../../../electron/engine/platforms/local/network.ts';
import { condition, isPaused, pausedCondition, report, setFinalizer } from '../../contract.ts';
import { FINALIZER, machineCondition } from './status.ts';

export interface InfrastructureContext {
  kube: Kube;
  /** Absent until core has made the Cluster this object's owner. */
  cluster: Cluster | undefined;
  controlPlane: LocalControlPlane | undefined;
  machine: LocalMachine;
  mayLaunch: boolean;
  signal: AbortSignal;
}

export async function reconcileInfrastructure(found: LocalCluster, context: InfrastructureContext): Promise<void> {
  const { kube, cluster, controlPlane, machine, mayLaunch, signal } = context;
  if (found.metadata.annotations?.['cluster.x-k8s.io/managed-by'] !== undefined) return;
  if (isPaused(found, cluster)) return report(kube, found, [pausedCondition(true)]);
  if (found.metadata.deletionTimestamp) {
    await report(kube, found, [condition('Ready', false, 'Deleting', 'Stopping the cluster and removing its data')]);
    await machine.destroy(signal);
    await setFinalizer(kube, found, FINALIZER, false);
    return;
  }
  if (!cluster || cluster.metadata.deletionTimestamp) return;
  let object = await setFinalizer(kube, found, FINALIZER, true);

  const { pods, services } = cluster.spec.clusterNetwork ?? {};
  const podCidr = pods?.cidrBlocks?.[0] ?? DEFAULT_POD_CIDR;
  const serviceCidr = services?.cidrBlocks?.[0] ?? DEFAULT_SERVICE_CIDR;
  const problem =
    cidrProblem(podCidr) ??
    cidrProblem(serviceCidr) ??
    (overlap(podCidr, serviceCidr) && 'The pod and Service networks overlap.');
  if (problem)
    return report(kube, object, [condition('Ready', false, 'InvalidNetwork', problem), pausedCondition(false)]);
  if (cluster.spec.controlPlaneRef?.kind !== LOCAL_CONTROL_PLANE.kind) {
    const wrongKind = condition('Ready', false, 'InvalidControlPlane', 'A LocalCluster needs a LocalControlPlane.');
    return report(kube, object, [wrongKind, pausedCondition(false)]);
  }

  const { nodes, controlPlaneEndpoint } = object.spec;
  await machine.ensureSettings({
    name: cluster.metadata.name,
    nodes,
    podCidr,
    serviceCidr,
    port: controlPlaneEndpoint?.port,
  });
  let status = await machine.status();
  if (mayLaunch && status.phase === 'stopped' && !status.failure) {
    // A failure is kept in the machine's status, from where it reaches the condition.
    await machine.launch(signal).catch(() => undefined);
    status = await machine.status();
  }
  if (status.endpoint && !controlPlaneEndpoint) {
    const endpoint = { host: LOOPBACK, port: Number(new URL(status.endpoint).port) };
    object = await kube.patch(object, { spec: { controlPlaneEndpoint: endpoint } });
  }

  // Core connects as soon as we say provisioned, and waits 30 s to try again if there is no kubeconfig yet.
  const hasKubeconfig = controlPlane?.status?.initialization?.controlPlaneInitialized === true;
  const running = machineCondition('Ready', status);
  const ready =
    running.status === 'True' && !hasKubeconfig
      ? condition('Ready', false, 'Starting', 'Waiting for the control plane to publish its kubeconfig')
      : running;
  const provisioned = ready.status === 'True' ? { initialization: { provisioned: true } } : {};
  await report(kube, object, [ready, pausedCondition(false)], provisioned);
}
