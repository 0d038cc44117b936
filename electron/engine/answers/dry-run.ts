// A server-side dry run of the manifests against the real CRDs and webhooks, before anything is created from them.
import type { Answers, FieldProblem } from '../../../shared/common/answers.ts';
import { messageOf } from '../../../shared/common/errors.ts';
import { questionsFor } from './questions.ts';
import { hasStatus, type Kube } from '../../../shared/node/kube/client.ts';
import { CLUSTER, isCluster, isClusterClass } from '../../../shared/node/kube/cluster-api.ts';
import { conditionOf, type Manifest, reference, type WithConditions } from '../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../shared/node/kube/retry.ts';
import { platformNamed } from '../platforms/index.ts';
import { unmatchedPatches } from '../platforms/kubeadm/patches.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';
import { Blame, causesIn, patchBehind } from './blame.ts';

// The server reports these as faults of its own, though a retry fails in the same way.
const FINAL = /failed to create typed patch object|failed to create manager|denied the request|unrecognized type/;
const MAX_RETRIES = 20;

interface Rejection {
  object: Manifest;
  message: string;
}

/**
 * What the server refuses, each at the answer that caused it, or else at `template`. Only what costs nothing and the
 * check itself needs is stored: Namespaces, and a ClusterClass with its templates.
 */
export async function dryRun(
  kube: Kube,
  answers: Answers,
  manifests: readonly Manifest[],
  signal: AbortSignal,
): Promise<FieldProblem[]> {
  const unmatched = unmatchedPatches(manifests, answers);
  if (unmatched.length > 0) return unmatched;
  const rejections: Rejection[] = [];
  for (const object of manifests) {
    if (isCluster(object) && rejections.length === 0) rejections.push(...(await storeClasses(kube, manifests, signal)));
    rejections.push(...(await send(kube, object, object.kind !== 'Namespace', signal)));
  }
  if (rejections.length === 0) return [];

  const platform = platformNamed(answers.platform);
  const blame = new Blame(answers, await questionsFor(answers), (changed) => platform.manifests(changed));
  const problems = new Map<string, FieldProblem>();
  for (const { object, message } of rejections) {
    for (const cause of causesIn(message)) {
      signal.throwIfAborted();
      const patched = patchBehind(answers, object, cause);
      const fields = patched ? [patched] : await blame.fieldsBehind(object, cause);
      for (const field of fields.length > 0 ? fields : ['template']) {
        // One answer often goes into several objects, which all say the same.
        const key = `${field} ${cause.text}`;
        const words = `${object.kind} "${object.metadata.name}" was refused: ${cause.text}`;
        if (!problems.has(key)) problems.set(key, { field, message: words });
      }
    }
  }
  return [...problems.values()];
}

function send(kube: Kube, object: Manifest, isDry: boolean, signal: AbortSignal): Promise<Rejection[]> {
  let retries = 0;
  return retryTransient(async () => {
    try {
      await kube.apply(object, signal, { dryRun: isDry });
      return [];
    } catch (error) {
      const message = messageOf(error);
      if (hasStatus(error, 404)) {
        return [{ object, message: `No controller of this platform serves that kind in ${object.apiVersion}.` }];
      }
      const isFinal = hasStatus(error, 500) && (FINAL.test(message) || ++retries > MAX_RETRIES);
      if (isFinal || hasStatus(error, 400, 403, 409, 413, 422)) return [{ object, message }];
      throw error;
    }
  }, signal);
}

/** Core checks a Cluster's variables only against a class that it has already read. */
async function storeClasses(kube: Kube, manifests: readonly Manifest[], signal: AbortSignal): Promise<Rejection[]> {
  const rejections: Rejection[] = [];
  for (const object of manifests.filter(isClusterClass)) {
    const stored = reference({ ...CLUSTER, kind: object.kind }, object.metadata.name, object.metadata.namespace);
    const find = (): Promise<WithConditions | undefined> => retryTransient(() => kube.find(stored, signal), signal);
    if (!(await find())) {
      const templates = manifests.filter(({ kind }) => kind.endsWith('Template'));
      for (const one of [...templates, object]) rejections.push(...(await send(kube, one, false, signal)));
      if (rejections.length > 0) break;
    }
    await pollUntil(async () => conditionOf(await find(), 'VariablesReady'), signal);
    const ready = conditionOf(await find(), 'VariablesReady');
    if (ready?.status === 'False')
      rejections.push({ object, message: ready.message ?? 'Its variables are not valid.' });
  }
  return rejections;
}
