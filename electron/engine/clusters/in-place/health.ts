// Whether the nodes and their control planes are well enough for the next host to be taken down.
import { pollUntil, watchUntil } from '../../../../shared/node/async/wait.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import type { Node, Pod } from '../../../../shared/node/kube/core-types.ts';
import { isTrue, type KubeObject, NODE, POD } from '../../../../shared/node/kube/objects.ts';
import { ALERT_SECONDS, watchKinds } from '../../../../shared/node/kube/watch.ts';
import type { StepContext } from '../../runs/run.ts';
import { isControlPlane, type Member } from './members.ts';

const SYSTEM_PODS = { ...POD, namespace: 'kube-system' };
/** On a static pod's mirror: the uid that kubelet gave the pod. */
const MIRROR_OF = 'kubernetes.io/config.mirror';
const ASK_LIMIT_MS = 5000;
const COMPONENTS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];

/** What shows that a change has taken effect, since a status from before it would say Ready too. */
export interface Outcome {
  version?: string;
  /** Of each static pod. */
  labels?: Record<string, string>;
  /** As kubelet has them now. */
  staticPods?: readonly Pod[];
}

/** Completes "Waiting for …". */
export function memberWait(objects: readonly KubeObject[], member: Member, outcome: Outcome = {}): string | undefined {
  const { version, labels = {}, staticPods = [] } = outcome;
  const name = member.node;
  const node: Node | undefined = objects.find(({ kind, metadata }) => kind === NODE.kind && metadata.name === name);
  if (version && node?.status?.nodeInfo?.kubeletVersion !== version) return `the kubelet of ${name} to run ${version}`;
  if (!isTrue(node, 'Ready')) return `${name} to be Ready`;
  const pods = (objects as Pod[]).filter(({ kind, spec }) => kind === POD.kind && spec?.nodeName === name);
  const unwell = (isControlPlane(member) ? COMPONENTS : []).find((component) => {
    const pod = pods.find(({ metadata }) => metadata.name === `${component}-${name}`);
    const hasVersion = !version || component === 'etcd' || pod?.spec?.containers[0]?.image?.endsWith(`:${version}`);
    const hasLabels = Object.entries(labels).every(([key, value]) => pod?.metadata.labels?.[key] === value);
    return !(hasVersion && hasLabels && isTrue(pod, 'Ready'));
  });
  if (unwell) return `${unwell} on ${name} to be ready`;
  const restarting = staticPods.find(
    ({ metadata: { uid } }) =>
      !pods.some((pod) => pod.metadata.annotations?.[MIRROR_OF] === uid && isTrue(pod, 'Ready')),
  );
  return restarting && `${restarting.metadata.name} to restart`;
}

/**
 * A kubelet of another minor version gives the static pods new uids, and so restarts them, but only after it has
 * reported itself Ready. Until then their mirrors still say Ready, so this asks kubelet itself.
 */
export function staticPodsOf(kube: Kube, member: Member, { signal }: StepContext): Promise<Pod[]> {
  async function ask(): Promise<Pod[] | false> {
    const request = { signal, silenceLimitMs: ASK_LIMIT_MS };
    const reply = await kube
      .request<{ items: Pod[] | null }>(`/api/v1/nodes/${member.node}/proxy/pods`, request)
      .catch(() => undefined);
    const pods = (reply?.items ?? []).filter(
      ({ metadata }) =>
        metadata.namespace === SYSTEM_PODS.namespace &&
        metadata.annotations?.['kubernetes.io/config.source'] === 'file',
    );
    return (
      COMPONENTS.every((component) => pods.some(({ metadata }) => metadata.labels?.component === component)) && pods
    );
  }
  return isControlPlane(member) ? pollUntil(ask, signal, 1000) : Promise.resolve([]);
}

/** It outlasts the API server's absence. */
export async function untilHealthy(
  kube: Kube,
  members: readonly Member[],
  { signal, waitingFor }: StepContext,
  outcome?: Outcome,
): Promise<void> {
  if (members.length === 0) return;
  const alert = { renewSeconds: ALERT_SECONDS, onProblem: (): void => waitingFor('the API server to answer') };
  const requests = [NODE, SYSTEM_PODS].map((kind) => ({ ...kind, ...alert }));
  await watchUntil<KubeObject[], true>(
    (listener, until) => watchKinds(kube, requests, listener, until),
    (objects) => {
      const wait = members.map((member) => memberWait(objects, member, outcome)).find(Boolean);
      if (wait) waitingFor(wait);
      return !wait;
    },
    signal,
  );
}

/** Runs `change` once the other control planes can do without this host, and with the cluster's address on one of them. */
export async function outOfService(
  kube: Kube,
  member: Member,
  members: readonly Member[],
  context: StepContext,
  change: () => Promise<void>,
): Promise<void> {
  const others = isControlPlane(member) ? members.filter((one) => isControlPlane(one) && one !== member) : [];
  if (others.length === 0) return change();
  await untilHealthy(kube, others, context);
  context.waitingFor('another control plane to take the cluster’s address');
  await using _away = await member.host.leaveEndpoint();
  await change();
}
