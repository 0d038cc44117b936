import { describeExpiry, expiryWarning } from '../../../shared/common/certificates.ts';
import type { ClusterSummary, Workloads } from '../../../shared/common/clusters.ts';
import { messageOf } from '../../../shared/common/errors.ts';
import { presentProcesses, treeAsKnown } from '../../../shared/common/run-as-known.ts';
import { type ConditionNode, isActive, type RunSnapshot } from '../../../shared/common/runs.ts';
import { ClusterStore } from '../../engine/clusters/store.ts';
import { lastRunOf, summarise } from '../../engine/clusters/summary.ts';
import { watchWorkloads } from '../../engine/clusters/workloads.ts';
import { watchUntil } from '../../../shared/node/async/wait.ts';
import type { Invocation } from '../invocation.ts';
import { facts, paragraphs, table } from '../terminal/table.ts';
import { age } from '../terminal/times.ts';

const ANSWER_LIMIT_MS = 10_000;

async function workloadsNow(
  { interrupted, timeoutMs = ANSWER_LIMIT_MS }: Invocation,
  name: string,
): Promise<Workloads> {
  const limit = AbortSignal.any([interrupted, AbortSignal.timeout(timeoutMs)]);
  try {
    return await watchUntil<Workloads, Workloads>(
      (listener, until) => watchWorkloads(name, listener, until),
      (first) => first,
      limit,
    );
  } catch (error) {
    interrupted.throwIfAborted();
    return { nodes: [], pods: [], problem: `The API server did not answer: ${messageOf(error)}` };
  }
}

function treeRows({ kind, name, summary, children }: ConditionNode, indent = ''): string[][] {
  return [[`${indent}${kind}/${name}`, summary], ...children.flatMap((child) => treeRows(child, `${indent}  `))];
}

function certificateWarning({ name, certificates, state }: ClusterSummary): string | undefined {
  const warning = certificates && expiryWarning(certificates);
  const remedy =
    state === 'moved'
      ? 'Get a new one from the cluster that manages it.'
      : `Run \`slipway cluster renew-certificates ${name}\`.`;
  return warning && `${warning} ${remedy}`;
}

function overview(cluster: ClusterSummary, run: RunSnapshot | undefined, workloads: Workloads | undefined): string {
  const step = run?.steps.find(({ status }) => status !== 'done');
  const stoppedAt = step ? ` at "${step.title}"${step.waitingFor ? `, waiting for ${step.waitingFor}` : ''}` : '';
  const failure = cluster.failure ?? run?.failure;
  const { machines } = cluster;
  return facts({
    Name: cluster.name,
    State: cluster.state,
    Platform: cluster.platform,
    Kubernetes: cluster.kubernetesVersion,
    Machines: machines && `control planes ${machines.controlPlanes}, workers ${cluster.nodes}`,
    'Managed by':
      machines && (machines.movedTo ?? (cluster.busy ? 'its system, now' : 'nothing, while its system is stopped')),
    Endpoint: cluster.endpoint,
    'API server': workloads && (workloads.problem ? 'does not answer' : 'answers'),
    Kubeconfig: cluster.kubeconfig,
    Certificates: cluster.certificates && describeExpiry(cluster.certificates),
    Warning: certificateWarning(cluster),
    'Last run': run && `${run.operation}, ${age(run.startedAt)} ago: ${run.status}${stoppedAt}`,
    Trouble: run?.trouble && `${run.trouble.source}: ${run.trouble.message}`,
    Cause: failure?.message,
    Remedy: failure?.remedy ?? run?.trouble?.remedy,
    Next: cluster.unfinished && `slipway cluster resume ${cluster.name}`,
  });
}

export async function status(invocation: Invocation, name: string): Promise<void> {
  const store = new ClusterStore(name);
  await store.mustExist();
  const [cluster, recorded] = await Promise.all([summarise(store), lastRunOf(store)]);
  const isUp = cluster.machines
    ? Boolean(cluster.kubeconfig)
    : cluster.state === 'running' || cluster.state === 'degraded';
  const workloads = isUp ? await workloadsNow(invocation, name) : undefined;
  const answers = workloads !== undefined && !workloads.problem;
  const lastRun = recorded && {
    ...recorded,
    tree: treeAsKnown(recorded, answers),
    processes: presentProcesses(recorded, cluster.processes),
  };

  const tree = cluster.machines || lastRun?.status !== 'succeeded' ? lastRun?.tree : undefined;
  const sections = [
    overview(cluster, lastRun, workloads),
    tree && table(['OBJECT', lastRun && isActive(lastRun.status) ? 'STATE' : 'STATE WHEN LAST SEEN'], treeRows(tree)),
    table(
      ['PROCESS', 'HEALTH', 'RESTARTS'],
      cluster.processes.map((one) => [one.name, one.state, one.restarts]),
    ),
    workloads?.problem,
    table(
      ['NODE', 'STATUS', 'VERSION', 'AGE'],
      workloads?.nodes.map((node) => [node.name, node.ready ? 'Ready' : 'NotReady', node.version, age(node.createdAt)]),
    ),
    table(
      ['NAMESPACE', 'POD', 'READY', 'STATUS', 'AGE'],
      workloads?.pods.map((pod) => [
        pod.namespace,
        pod.name,
        `${pod.readyContainers}/${pod.containers}`,
        pod.status,
        age(pod.createdAt),
      ]),
    ),
  ];
  invocation.output.succeed({ cluster, lastRun, workloads }, paragraphs(...sections));
}
