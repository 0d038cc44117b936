// Watches an object's pods until all of them run what its template says.
import { text as readText } from 'node:stream/consumers';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { isBaseImage, isJujuImage } from '../../../../shared/node/juju/image-rules.ts';
import { selectorText } from '../../../../shared/node/juju/labels.ts';
import { OPERATOR_CONTAINER } from '../../../../shared/common/models/names.ts';
import {
  isPodReady,
  type Pod,
  type PodBody,
  podProblem,
  type Workload,
} from '../../../../shared/node/kube/workloads.ts';
import { podsBlockingRollout, podsOf, type Rollout, rolloutOf } from '../../../../shared/node/juju/rollout.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { describeObject, POD } from '../../../../shared/node/kube/objects.ts';
import { watchKinds } from '../../../../shared/node/kube/watch.ts';
import { pause, unlessAborted } from '../../../../shared/node/async/wait.ts';

/** Without a readiness probe, a container counts as ready even in the moment before it crashes. */
const STEADY_MS = 3000;

export interface PodWait {
  waitingFor: (what: string) => void;
  signal: AbortSignal;
  /** While rolling back, a pod of the abandoned version is replaced without waiting for it to fail. */
  rollingBack?: boolean;
  /** Keep watching for failures until this has happened too. */
  also?: { what: string; happened: Promise<unknown> };
}

function agentImagesOf({ initContainers = [], containers }: PodBody): string {
  return [...initContainers, ...containers]
    .filter(({ name, image }) => name === OPERATOR_CONTAINER || isJujuImage(image) || isBaseImage(image))
    .map(({ image }) => image)
    .join(' ');
}

async function failure(
  kube: Kube,
  { pod, problem }: Rollout & { state: 'failed' },
  signal: AbortSignal,
): Promise<SlipwayError> {
  const { namespace, name } = pod.metadata;
  const path = `/api/v1/namespaces/${namespace}/pods/${name}/log?container=${problem.container}&tailLines=20`;
  const log = problem.crashed
    ? await kube
        .open(path, { accept: '*/*', signal })
        .then(readText)
        .catch(() => '')
    : '';
  return new SlipwayError('upgrade-failed', problem.message, {
    remedy: problem.crashed
      ? 'Fix what makes it exit, or choose another version.'
      : 'Check that the cluster can pull the image.',
    logTail: log.split('\n').filter(Boolean),
  });
}

/** Returns the pods that the update strategy leaves as they are. `object` is as last written or read. */
export async function awaitPods(kube: Kube, object: Workload, wait: PodWait): Promise<Pod[]> {
  const { signal, waitingFor, rollingBack, also } = wait;
  const { name, namespace, uid, generation = 0 } = object.metadata;
  const outcome = Promise.withResolvers<Exclude<Rollout, { state: 'rolling' }>>();
  const done = new AbortController();
  const replaced = new Set<string>();
  let steadiness: AbortController | undefined;

  function evaluate(objects: (Workload | Pod)[]): void {
    const owner = objects.find((found): found is Workload => found.metadata.uid === uid);
    if (!owner)
      return outcome.reject(
        new SlipwayError('upgrade-failed', `${describeObject(object)} was deleted`, { remedy: 'Try again.' }),
      );
    if ((owner.metadata.generation ?? 0) < generation) return;
    const { spec } = owner.spec.template;
    const pods = podsOf(
      owner,
      objects.filter((found): found is Pod => found.kind === POD.kind),
    );
    const isCurrent = (pod: Pod): boolean => agentImagesOf(pod.spec) === agentImagesOf(spec);

    for (const pod of podsBlockingRollout(owner, pods, isCurrent)) {
      if (replaced.has(pod.metadata.name) || !(rollingBack || podProblem(pod))) continue;
      replaced.add(pod.metadata.name);
      kube.delete(pod, signal, { uid: pod.metadata.uid }).catch(() => replaced.delete(pod.metadata.name));
    }

    const rollout = rolloutOf(owner, pods, isCurrent);
    if (rollout.state === 'failed') return outcome.resolve(rollout);
    if (rollout.state === 'rolling') {
      steadiness?.abort();
      steadiness = undefined;
      return waitingFor(`the pods of ${describeObject(owner)} (${rollout.message})`);
    }
    if (also) waitingFor(also.what);
    if (steadiness) return;
    const steady = (steadiness = new AbortController()).signal;
    const proven = rollingBack || !pods.some(isPodReady) || spec.containers.every((one) => one.readinessProbe);
    Promise.all([pause(proven ? 0 : STEADY_MS, done.signal), also?.happened]).then(
      () => steady.aborted || outcome.resolve(rollout),
      outcome.reject,
    );
  }

  const requests = [
    { apiVersion: object.apiVersion, kind: object.kind, namespace, fieldSelector: `metadata.name=${name}` },
    { ...POD, namespace, labelSelector: selectorText(object.spec.selector.matchLabels ?? {}) },
  ].map((request) => ({ ...request, onProblem: (problem: string) => waitingFor(`the API server (${problem})`) }));
  watchKinds(kube, requests, evaluate, done.signal);
  try {
    const rollout = await unlessAborted(outcome.promise, signal);
    if (rollout.state === 'failed') throw await failure(kube, rollout, signal);
    return rollout.held;
  } finally {
    done.abort();
  }
}
