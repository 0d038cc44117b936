// What runs in a cluster, as the window and `cluster status` show it.
import type { NodeSummary, PodSummary, Workloads } from '../../../shared/common/clusters.ts';
import { messageOf, SlipwayError } from '../../../shared/common/errors.ts';
import type { ContainerStatus, Node, Pod } from '../../../shared/node/kube/core-types.ts';
import { connectWithKubeconfig } from '../../../shared/node/kube/load-kubeconfig.ts';
import { asUnknown, observedPods } from '../../../shared/node/kube/nodes.ts';
import { isTrue, type KubeObject, NODE, POD } from '../../../shared/node/kube/objects.ts';
import { ALERT_SECONDS, watchKinds } from '../../../shared/node/kube/watch.ts';
import { readIfPresent } from '../../../shared/node/storage/files.ts';
import { ClusterStore } from './store.ts';

function nodeSummary(node: Node): NodeSummary {
  return {
    name: node.metadata.name,
    ready: isTrue(node, 'Ready'),
    version: node.status?.nodeInfo?.kubeletVersion ?? '',
    address: node.status?.addresses?.find(({ type }) => type === 'InternalIP')?.address ?? '',
    createdAt: Date.parse(node.metadata.creationTimestamp ?? ''),
  };
}

function podStatus(pod: Pod): string {
  const { phase = 'Pending', reason, initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
  const reasonOf = ({ state }: ContainerStatus): string | undefined =>
    state?.waiting?.reason ?? state?.terminated?.reason;
  if (pod.metadata.deletionTimestamp) return 'Terminating';
  const step = isTrue(pod, 'Initialized') ? -1 : initContainerStatuses.findIndex(({ ready }) => !ready);
  const init = initContainerStatuses[step];
  if (!init) return reason ?? containerStatuses.map(reasonOf).find(Boolean) ?? phase;
  const trouble = reasonOf(init);
  return `Init:${trouble && trouble !== 'PodInitializing' ? trouble : `${step}/${initContainerStatuses.length}`}`;
}

function podSummary(pod: Pod): PodSummary {
  const statuses = pod.status?.containerStatuses ?? [];
  return {
    namespace: pod.metadata.namespace ?? '',
    name: pod.metadata.name,
    status: podStatus(pod),
    readyContainers: statuses.filter(({ ready }) => ready).length,
    containers: pod.spec?.containers?.length ?? 0,
    restarts: statuses.reduce((sum, { restartCount }) => sum + restartCount, 0),
    createdAt: Date.parse(pod.metadata.creationTimestamp ?? ''),
  };
}

/** `problem` is why the objects may be out of date, so that none of them counts as ready. */
function workloadsOf(objects: readonly KubeObject[], problem?: string): Workloads {
  const keyOf = ({ metadata }: KubeObject): string => `${metadata.namespace} ${metadata.name}`;
  const sorted = objects.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  return {
    nodes: sorted
      .filter(({ kind }) => kind === NODE.kind)
      .map((node) => ({ ...nodeSummary(node), ...(problem && { ready: false }) })),
    pods: observedPods(sorted).map((pod) => podSummary((problem ? asUnknown(pod) : pod) as Pod)),
    ...(problem && { problem }),
  };
}

export function watchWorkloads(name: string, listener: (workloads: Workloads) => void, signal: AbortSignal): void {
  let seen: KubeObject[] = [];
  const onProblem = (problem: string): void => listener(workloadsOf(seen, problem));
  const update = (objects: KubeObject[]): void => listener(workloadsOf((seen = objects)));
  connectWithKubeconfig(new ClusterStore(name).kubeconfig)
    .then((kube) =>
      watchKinds(
        kube,
        [{ ...NODE, renewSeconds: ALERT_SECONDS }, POD].map((kind) => ({ ...kind, onProblem })),
        update,
        signal,
      ),
    )
    .catch((error: unknown) => signal.aborted || onProblem(messageOf(error)));
}

export async function readKubeconfig(name: string): Promise<string> {
  const store = new ClusterStore(name);
  await store.mustExist();
  const text = await readIfPresent(store.kubeconfig);
  if (text !== undefined) return text;
  throw new SlipwayError('no-kubeconfig', `"${name}" has no kubeconfig yet, because it is not fully created.`, {
    remedy: `Wait for it, or finish it with \`slipway cluster resume ${name}\`.`,
  });
}
