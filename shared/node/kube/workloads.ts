// Pods and the objects that make them, as far as we read them.
import type { KubeCondition, KubeObject, Metadata } from './objects.ts';

export interface VolumeMount {
  name: string;
  mountPath: string;
  subPath?: string;
}

export interface Container {
  name: string;
  image: string;
  args?: string[];
  volumeMounts?: VolumeMount[];
  [field: string]: unknown;
}

export interface PodBody {
  containers: Container[];
  initContainers?: Container[];
  imagePullSecrets?: { name: string }[];
  volumes?: { name: string; [source: string]: unknown }[];
  [field: string]: unknown;
}

type Marks = Pick<Metadata, 'labels' | 'annotations'>;

interface ContainerState {
  running?: { startedAt?: string };
  waiting?: { reason?: string; message?: string };
  terminated?: { exitCode: number; reason?: string; message?: string };
}

export interface ContainerStatus {
  name: string;
  restartCount: number;
  state?: ContainerState;
  lastState?: ContainerState;
}

export interface Pod extends KubeObject {
  spec: PodBody;
  status?: {
    phase?: string;
    podIP?: string;
    conditions?: KubeCondition[];
    initContainerStatuses?: ContainerStatus[];
    containerStatuses?: ContainerStatus[];
  };
}

export interface PodTemplate {
  metadata?: Marks;
  spec: PodBody;
}

/** A StatefulSet, Deployment or DaemonSet. */
export interface Workload extends KubeObject {
  spec: {
    replicas?: number;
    selector: { matchLabels?: Record<string, string> };
    template: PodTemplate;
    updateStrategy?: { type?: string; rollingUpdate?: { partition?: number } };
    [field: string]: unknown;
  };
  status?: {
    observedGeneration?: number;
    replicas?: number;
    updatedReplicas?: number;
    readyReplicas?: number;
    desiredNumberScheduled?: number;
    conditions?: KubeCondition[];
  };
}

export const WORKLOAD_KINDS = {
  stateful: { apiVersion: 'apps/v1', kind: 'StatefulSet' },
  stateless: { apiVersion: 'apps/v1', kind: 'Deployment' },
  daemon: { apiVersion: 'apps/v1', kind: 'DaemonSet' },
} as const;

/** A container's waiting reasons that do not end until someone changes something. */
const STUCK = /^(ErrImage\w+|ImagePullBackOff|InvalidImageName|CreateContainerConfigError|CrashLoopBackOff)$/;
const CRASHES_TOLERATED = 1;

export function isPodReady(pod: Pod): boolean {
  const ready = pod.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');
  return ready === true && !pod.metadata.deletionTimestamp;
}

export function isPodLive({ metadata, status }: Pod): boolean {
  return !metadata.deletionTimestamp && status?.phase !== 'Failed' && status?.phase !== 'Succeeded';
}

export function isContainerRunning({ status }: Pod, container: string): boolean {
  return status?.containerStatuses?.some(({ name, state }) => name === container && state?.running) ?? false;
}

/** Why the scheduler has found no node for the pod. */
export function whyUnplaced(pod: Pod | undefined): string | undefined {
  return pod?.status?.conditions?.find(({ type, status }) => type === 'PodScheduled' && status === 'False')?.message;
}

export interface PodProblem {
  container: string;
  crashed: boolean;
  message: string;
}

/** Why a pod does not come up, if more waiting is unlikely to help. */
export function podProblem({ metadata, status }: Pod): PodProblem | undefined {
  const all = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  for (const { name, state, lastState, restartCount } of all) {
    const where = `container ${name} of pod ${metadata.name}`;
    const reason = state?.waiting?.reason ?? '';
    if (reason === 'CrashLoopBackOff' || state?.terminated?.exitCode) {
      if (restartCount < CRASHES_TOLERATED) continue;
      const ended = state?.terminated ?? lastState?.terminated;
      const detail = ended?.message?.trim() || ended?.reason;
      const message = `${where} keeps exiting with code ${ended?.exitCode}${detail ? ` (${detail})` : ''}`;
      return { container: name, crashed: true, message };
    }
    if (STUCK.test(reason))
      return { container: name, crashed: false, message: `${where}: ${reason}: ${state?.waiting?.message ?? ''}` };
  }
  return undefined;
}
