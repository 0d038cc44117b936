// Whether the nodes and their control planes are well enough for the next host to be taken down.
import { watchUntil } from '../../../../shared/node/async/wait.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import type { Node, Pod } from '../../../../shared/node/kube/core-types.ts';
import { isTrue, type KubeObject, NODE, POD } from '../../../../shared/node/kube/objects.ts';
import { ALERT_SECONDS, watchKinds } from '../../../../shared/node/kube/watch.ts';
import type { StepContext } from '../../runs/run.ts';
import { isControlPlane, type Member } from './members.ts';

const STATIC_PODS = { ...POD, namespace: 'kube-system', labelSelector: 'tier=control-plane' };
const COMPONENTS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];

/** What shows that a change has taken effect, since a status from before it would say Ready too. */
export interface Outcome {
  version?: string;
  /** Of each static pod. */
  labels?: Record<string, string>;
}

/** Completes "Waiting for …". */
export function memberWait(objects: readonly KubeObject[], member: Member, outcome: Outcome = {}): string | undefined {
  const { version, labels = {} } = outcome;
  const name = member.node;
  const node: Node | undefined = objects.find(({ kind, metadata }) => kind === NODE.kind && metadata.name === name);
  if (version && node?.status?.nodeInfo?.kubeletVersion !== version) return `the kubelet of ${name} to run ${version}`;
  if (!isTrue(node, 'Ready')) return `${name} to be Ready`;
  const pods = (objects as Pod[]).filter(({ kind, spec }) => kind === POD.kind && spec?.nodeName === name);
  const unwell = (isControlPlane(member) ? COMPONENTS : []).find((component) => {
    const pod = pods.find(({ metadata }) => metadata.labels?.component === component);
    const hasVersion = !version || component === 'etcd' || pod?.spec?.containers[0]?.image?.endsWith(`:${version}`);
    const hasLabels = Object.entries(labels).every(([key, value]) => pod?.metadata.labels?.[key] === value);
    return !(hasVersion && hasLabels && isTrue(pod, 'Ready'));
  });
  return unwell && `${unwell} on ${name} to be ready`;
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
  const requests = [NODE, STATIC_PODS].map((kind) => ({ ...kind, ...alert }));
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
