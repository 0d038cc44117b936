// What `clusterctl init` does, from the pinned manifests and without needing cert-manager.
import { MADE_BY } from '../../../../../../shared/node/juju/labels.ts';
import { type Pod, podProblem } from '../../../../../../shared/node/kube/workloads.ts';
import {
  DEPLOYMENT,
  isTrue,
  type KubeObject,
  type Manifest,
  POD,
  reference,
} from '../../../../../../shared/node/kube/objects.ts';
import { watchKinds } from '../../../../../../shared/node/kube/watch.ts';
import { watchUntil } from '../../../../../../shared/node/async/wait.ts';
import { isCrd } from '../../../../system/definitions.ts';
import { awaitDiscovery } from '../../../../system/discovery.ts';
import type { ConnectedTarget } from '../../../target.ts';
import type { MoveClient } from '../client.ts';
import { clusterctlLabels, CRD, INVENTORY_CRD, inventoryEntry, PROVIDER_LABEL } from './inventory.ts';
import { loadForwarderImage, loadManagerImage, withOwnImage } from './local-images.ts';
import type { ProviderRelease } from './providers.ts';
import type { MissingProvider } from './survey.ts';
import { trusting, withOwnCertificates } from './webhook-certificates.ts';

export async function installProviders(
  target: MoveClient,
  providers: readonly MissingProvider[],
  { sideloadCluster, localCluster }: Pick<ConnectedTarget, 'sideloadCluster' | 'localCluster'>,
): Promise<void> {
  if (providers.length === 0) return;
  const { context } = target;
  const hasCertManager = Boolean(await target.find(reference(CRD, 'certificates.cert-manager.io')));
  for (const crd of [INVENTORY_CRD, ...providers.flatMap(({ borrowed }) => borrowed)])
    await target.call((kube, signal) => kube.createIfAbsent(crd, signal));
  await untilServed(target, [INVENTORY_CRD]);
  if (sideloadCluster && !localCluster) await loadForwarderImage(sideloadCluster, context);

  for (const { label, version, parts } of providers) {
    if (sideloadCluster) for (const part of parts) await loadManagerImage(sideloadCluster, part, context);
    context.waitingFor(`${label} ${version} to be installed`);
    const plain = parts
      .flatMap((part) => (sideloadCluster ? withOwnImage(part) : part.objects))
      .map((object) => labelled(object, label));
    const objects = hasCertManager
      ? plain.map((one) => trusting(one, undefined))
      : await withOwnCertificates(plain, target);
    await send(target, objects);
    // Last, since the inventory entry says that the installation is whole.
    const namespace = objects.find(({ kind }) => kind === DEPLOYMENT.kind)?.metadata.namespace;
    await target.call((kube, signal) => kube.apply(inventoryEntry(label, namespace, version), signal));
    context.note(`Installed ${label} ${version}.`);
  }
}

function untilServed({ kube, context }: MoveClient, manifests: readonly Manifest[]): Promise<void> {
  const crds = manifests.filter((one) => isCrd(one));
  return awaitDiscovery(kube, crds, context.signal);
}

function labelled(object: Manifest, label: string): Manifest {
  const labels = { ...object.metadata.labels, ...clusterctlLabels(label), ...MADE_BY };
  return { ...object, metadata: { ...object.metadata, labels } };
}

async function send(target: MoveClient, objects: readonly Manifest[]): Promise<void> {
  const ofKind = (wanted: string): Manifest[] => objects.filter(({ kind }) => kind === wanted);
  const [namespaces, crds, deployments] = [ofKind('Namespace'), ofKind(CRD.kind), ofKind(DEPLOYMENT.kind)];
  const apart = new Set([...namespaces, ...crds, ...deployments]);
  for (const namespace of namespaces) await target.call((kube, signal) => kube.createIfAbsent(namespace, signal));
  for (const crd of crds) await target.call((kube, signal) => kube.put(crd, signal));
  await untilServed(target, crds);
  for (const object of [...objects.filter((one) => !apart.has(one)), ...deployments])
    await target.call((kube, signal) => kube.apply(object, signal));
}

/** Waits for the providers, whoever installed them. */
export async function awaitProviders(target: MoveClient, providers: readonly ProviderRelease[]): Promise<void> {
  const { signal, waitingFor } = target.context;
  const labelSelector = `${PROVIDER_LABEL} in (${providers.map(({ label }) => label).join(',')})`;
  const requests = [DEPLOYMENT, POD].map((kind) => ({ ...kind, labelSelector }));
  const allAvailable = (objects: KubeObject[]): true | undefined => {
    const late = objects.find((one) => one.kind === DEPLOYMENT.kind && !isTrue(one, 'Available'));
    if (!late) return true;
    const pods = objects.filter(
      ({ kind, metadata }) => kind === POD.kind && metadata.namespace === late.metadata.namespace,
    );
    const problem = pods.map((pod) => podProblem(pod as Pod)).find(Boolean);
    waitingFor(`${late.metadata.name} to run${problem ? ` (${problem.message})` : ''}`);
    return undefined;
  };
  await watchUntil<KubeObject[], true>(
    (listener, until) => watchKinds(target.kube, requests, listener, until),
    allAvailable,
    signal,
  );
}
