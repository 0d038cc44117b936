// Emptying a node through the Eviction API, which honours disruption budgets.
import { messageOf } from '../../../../shared/common/errors.ts';
import { pollUntil } from '../../../../shared/node/async/wait.ts';
import { hasStatus, type Kube, retryOnConflict } from '../../../../shared/node/kube/client.ts';
import type { Node, Pod } from '../../../../shared/node/kube/core-types.ts';
import { isTrue, type Kind, type KubeObject, NODE, POD, reference } from '../../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../../shared/node/kube/retry.ts';
import type { StepContext } from '../../runs/run.ts';

/** Marks a cordon as ours, in the same write, so that a node which the user had cordoned stays so. */
const CORDONED = 'slipway.io/cordoned';
const BUDGET: Kind = { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget' };
const PASS_MS = 1000;
const RECOVERY_LIMIT_MS = 120_000;

type Progress = Pick<StepContext, 'signal' | 'waitingFor' | 'note'>;

interface Requirement {
  key: string;
  operator: string;
  values?: string[];
}

interface Budget extends KubeObject {
  spec: { selector?: { matchLabels?: Record<string, string>; matchExpressions?: Requirement[] } };
  status?: { currentHealthy?: number; desiredHealthy?: number };
}

const titleOf = ({ metadata }: KubeObject): string => `${metadata.namespace}/${metadata.name}`;
const ownerOf = ({ metadata }: Pod): { kind: string; uid: string } | undefined => metadata.ownerReferences?.[0];
const hasEnded = ({ status }: Pod): boolean => status?.phase === 'Succeeded' || status?.phase === 'Failed';

/** A DaemonSet's pod and a static pod belong to their node, and nothing would make a pod without an owner again. */
function isMovable(pod: Pod): boolean {
  const kind = ownerOf(pod)?.kind;
  return kind !== undefined && kind !== 'DaemonSet' && kind !== NODE.kind && !hasEnded(pod);
}

async function podsOn(kube: Kube, node: string, signal: AbortSignal): Promise<Pod[]> {
  const request = { ...POD, fieldSelector: `spec.nodeName=${node}` };
  return (await retryTransient(() => kube.list<Pod>(request, undefined, signal), signal)).items;
}

function editNode(
  kube: Kube,
  name: string,
  patchOf: (node: Node) => object | undefined,
  signal: AbortSignal,
): Promise<void> {
  async function attempt(): Promise<void> {
    const node = await kube.find<Node>(reference(NODE, name), signal);
    const patch: { metadata?: object } | undefined = node && patchOf(node);
    if (!node || !patch) return;
    const { resourceVersion } = node.metadata;
    await kube.patch(node, { ...patch, metadata: { ...patch.metadata, resourceVersion } }, '', signal);
  }
  return retryTransient(() => retryOnConflict(attempt), signal);
}

export function cordon(kube: Kube, name: string, signal: AbortSignal): Promise<void> {
  const patch = { metadata: { annotations: { [CORDONED]: 'true' } }, spec: { unschedulable: true } };
  return editNode(kube, name, ({ spec }) => (spec?.unschedulable ? undefined : patch), signal);
}

/** Lifts only our own cordon. */
export function uncordon(kube: Kube, name: string, signal: AbortSignal): Promise<void> {
  const patch = { metadata: { annotations: { [CORDONED]: null } }, spec: { unschedulable: null } };
  return editNode(kube, name, ({ metadata }) => (metadata.annotations?.[CORDONED] ? patch : undefined), signal);
}

function covers({ spec: { selector } }: Budget, { metadata: { labels = {} } }: Pod): boolean {
  const isMet = ({ key, operator, values }: Requirement): boolean =>
    (Object.hasOwn(labels, key) && (values?.includes(labels[key] ?? '') ?? true)) === !operator.includes('Not');
  const pairs = Object.entries(selector?.matchLabels ?? {});
  return (
    selector !== undefined &&
    pairs.every(([key, value]) => labels[key] === value) &&
    (selector.matchExpressions ?? []).every(isMet)
  );
}

/** Says why not, if the pod may not go yet. */
async function evict(kube: Kube, pod: Pod, signal: AbortSignal): Promise<string | undefined> {
  const { name, namespace, uid } = pod.metadata;
  const body = {
    apiVersion: 'policy/v1',
    kind: 'Eviction',
    metadata: { name, namespace },
    deleteOptions: { preconditions: { uid } },
  };
  try {
    await kube.request(`/api/v1/namespaces/${namespace}/pods/${name}/eviction`, { method: 'POST', body, signal });
    return undefined;
  } catch (error) {
    signal.throwIfAborted();
    if (hasStatus(error, 404, 409)) return undefined;
    const budgets = hasStatus(error, 429)
      ? await kube.list<Budget>(BUDGET, namespace, signal).catch(() => undefined)
      : undefined;
    const budget = budgets?.items.find((one) => covers(one, pod));
    if (!budget) return `${titleOf(pod)} to be evicted (${messageOf(error)})`;
    const { currentHealthy = 0, desiredHealthy = 0 } = budget.status ?? {};
    return `the disruption budget ${titleOf(budget)} to let ${name} go (healthy pods: ${currentHealthy}, needed: ${desiredHealthy})`;
  }
}

/** The node must be cordoned. Returns the uids of the owners of the pods that were Ready there. */
export async function drain(kube: Kube, node: string, { signal, waitingFor, note }: Progress): Promise<Set<string>> {
  const first = await podsOn(kube, node, signal);
  const bare = first.filter((pod) => !ownerOf(pod) && !hasEnded(pod));
  if (bare.length > 0)
    note(`Nothing would make these pods again, so they stay on ${node}: ${bare.map(titleOf).join(', ')}.`);

  // Only the pods of the first look, since one that tolerates the cordon comes straight back.
  const leaving = new Set(first.filter(isMovable).map(({ metadata }) => metadata.uid));
  async function pass(): Promise<boolean> {
    const left = (await podsOn(kube, node, signal)).filter((pod) => leaving.has(pod.metadata.uid) && !hasEnded(pod));
    const running = left.filter(({ metadata }) => !metadata.deletionTimestamp);
    const [blocked] = (await Promise.all(running.map((pod) => evict(kube, pod, signal)))).filter(Boolean);
    if (left[0]) waitingFor(blocked ?? `${titleOf(left[0])} to stop (pods left on ${node}: ${left.length})`);
    return left.length === 0;
  }
  await pollUntil(pass, signal, PASS_MS);
  return new Set(first.flatMap((pod) => (isMovable(pod) && isTrue(pod, 'Ready') ? (ownerOf(pod)?.uid ?? []) : [])));
}

/** Without a budget, the next drain could take a workload's last pod while this one's successor is still starting. */
export async function untilRecovered(kube: Kube, owners: ReadonlySet<string>, progress: Progress): Promise<void> {
  const { signal, waitingFor, note } = progress;
  const deadline = Date.now() + RECOVERY_LIMIT_MS;
  async function pass(): Promise<boolean> {
    const { items } = await retryTransient(() => kube.list<Pod>(POD, undefined, signal), signal);
    const unready = items.find(
      (pod) =>
        owners.has(ownerOf(pod)?.uid ?? '') &&
        !pod.metadata.deletionTimestamp &&
        !hasEnded(pod) &&
        !isTrue(pod, 'Ready'),
    );
    if (!unready) return true;
    waitingFor(`${titleOf(unready)} to be Ready again`);
    if (Date.now() < deadline) return false;
    note(`${titleOf(unready)} was not Ready ${RECOVERY_LIMIT_MS / 60_000} minutes after its node was back.`);
    return true;
  }
  if (owners.size > 0) await pollUntil(pass, signal, 2 * PASS_MS);
}
