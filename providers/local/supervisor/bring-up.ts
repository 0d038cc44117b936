// The order in which a local cluster's parts start. Each waits only for what it needs.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { Kube } from '../../../shared/node/kube/client.ts';
import { certificateConnection } from '../../../shared/node/kube/connection.ts';
import { type Manifest, NAMESPACE, reference } from '../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../shared/node/kube/retry.ts';
import { answersOk } from '../../../shared/node/process/probe.ts';
import { pollUntil, together, unlessAborted } from '../../../shared/node/async/wait.ts';
import type { SupervisorPlan, NodePlan } from '../../../electron/engine/platforms/local/supervisor-plan.ts';
import { chooseSnapshotter, importImages } from './images.ts';
import { setUpNetwork } from './network.ts';
import { awaitDns, awaitNodeReady } from './readiness.ts';
import { serveLoadedImages } from './registry.ts';
import type { Reporter } from './reporter.ts';
import { markPodsNotReady } from './stale-pods.ts';
import type { Supervisor } from './supervisor.ts';
import { provisionVolumes } from './volumes.ts';

const WAS_READY = '/var/lib/slipway/was-ready';
const CHANGED_DNS_LIMIT_MS = 30_000;

export interface BringUpContext {
  supervisor: Supervisor;
  reporter: Reporter;
  openToHost: () => void;
}

interface ControlPlane {
  kube: Kube;
  /** The API server takes requests, though RBAC is not yet set up. */
  answering: Promise<void>;
  ready: Promise<void>;
  /** No pod says any more that it is ready, as it was before a restart. */
  podsMarked: Promise<void>;
}

/** Resolves when pods can be run. What it has started runs on until `signal` aborts and the supervisor stops. */
export async function bringUp(plan: SupervisorPlan, context: BringUpContext, signal: AbortSignal): Promise<void> {
  const { supervisor, reporter } = context;
  const { admin, node } = plan;
  const kube = new Kube(certificateConnection(admin));
  const answering = Promise.withResolvers<void>();
  const ready = Promise.withResolvers<void>();
  const podsMarked = Promise.withResolvers<void>();

  /** They need no role, so Cluster API can connect while the default ones are being made. */
  async function letAdministratorsIn(until: AbortSignal): Promise<void> {
    await pollUntil(() => answersOk(`${admin.server}/api/v1/namespaces/default`, admin), until, 100);
    await pollUntil(() => answersOk(`${admin.server}/api/v1/nodes?resourceVersion=0`, admin), until, 100);
    if (node && existsSync(WAS_READY)) await markPodsNotReady(kube, reporter, until);
    podsMarked.resolve();
    context.openToHost();
    void reporter.update({ phase: 'answering' });
  }

  async function controlPlane(until: AbortSignal): Promise<void> {
    reporter.waitingFor('the cluster’s etcd to answer');
    await supervisor.start('etcd', plan.etcd, until);
    reporter.waitingFor('the cluster’s API server to be ready');
    await supervisor.start('apiServer', plan.apiServer, until);
    answering.resolve();
    // The API server now rests for a second, and this is the one manager that needs no default role.
    await Promise.all([
      supervisor.start('managers', plan.controllerManager, until),
      letAdministratorsIn(until).then(() => pollUntil(() => answersOk(`${admin.server}/readyz`, admin), until, 100)),
    ]);
    ready.resolve();
    reporter.waitingFor(node ? 'the node to be ready' : 'the controller manager and the scheduler');
    await supervisor.start('managers', plan.scheduler, until);
    // Without it, the first pod that a user makes is refused.
    const account = reference({ apiVersion: 'v1', kind: 'ServiceAccount' }, 'default', 'default');
    await pollUntil(() => retryTransient(() => kube.find(account, until), until), until);
  }

  if (node) await setUpNetwork(node, reporter, signal);
  const progress = { kube, answering: answering.promise, ready: ready.promise, podsMarked: podsMarked.promise };
  await together(
    [controlPlane, async (until): Promise<void> => node && bringUpNode(node, progress, context, until)],
    signal,
  );
  reporter.say('info', 'The cluster is ready.');
  await reporter.update({ phase: 'ready', waitingFor: undefined });
}

async function bringUpNode(
  node: NodePlan,
  controlPlane: ControlPlane,
  context: BringUpContext,
  signal: AbortSignal,
): Promise<void> {
  const { supervisor, reporter } = context;
  const { kube } = controlPlane;
  const began = new Date();
  const snapshotter = await chooseSnapshotter(reporter, signal);
  await Promise.all([supervisor.start('runtime', node.containerd, signal), serveLoadedImages(signal)]);
  await importImages(node.images, snapshotter, signal);

  await unlessAborted(controlPlane.answering, signal);
  // Once a cluster has been ready, its add-ons are the user's to change, and so to break.
  const isNew = !existsSync(WAS_READY);
  async function kubelet(until: AbortSignal): Promise<void> {
    if (!isNew) await unlessAborted(controlPlane.podsMarked, until);
    await supervisor.start('managers', node.kubelet, until);
  }
  async function services(until: AbortSignal): Promise<void> {
    if (isNew) await install(kube, node.addons.early, until);
    await unlessAborted(controlPlane.ready, until);
    if (isNew) await install(kube, node.addons.late, until);
    provisionVolumes(node, reporter, signal);
    await awaitNodeReady(kube, node.name, began, until);
    // Started before its Node exists, it would stall.
    await supervisor.start('managers', node.kubeProxy, until);

    const limit = isNew ? until : AbortSignal.any([until, AbortSignal.timeout(CHANGED_DNS_LIMIT_MS)]);
    await awaitDns(kube, node.dnsAddress, (what) => reporter.waitingFor(what), limit).catch(() => {
      until.throwIfAborted();
      reporter.say('warn', 'Cluster DNS does not answer. Look at the coredns Deployment in kube-system.');
    });
    await writeFile(WAS_READY, '');
  }
  await together([kubelet, services], signal);
}

async function install(kube: Kube, addons: readonly Manifest[], signal: AbortSignal): Promise<void> {
  await pollUntil(() => retryTransient(() => kube.find(reference(NAMESPACE, 'kube-system'), signal), signal), signal);
  // Looked for first: a Service that exists is refused for its address, before its name is found taken.
  for (const addon of addons) {
    await retryTransient(async () => (await kube.find(addon, signal)) ?? kube.createIfAbsent(addon, signal), signal);
  }
}
