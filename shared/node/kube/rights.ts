// Asks the API server what the user may do, before anything is changed.
import { SlipwayError } from '../../common/errors.ts';
import { ignoreStatus, type Kube } from './client.ts';
import { groupOf, type KubeObject } from './objects.ts';

export interface PolicyRule {
  apiGroups: readonly string[];
  resources: readonly string[];
  verbs: readonly string[];
  resourceNames?: readonly string[];
}

export interface Right {
  verb: string;
  /** Empty for the core group. */
  group: string;
  /** `pods`, or `pods/exec`. */
  resource: string;
  /** Absent: in the whole cluster. */
  namespace?: string;
  name?: string;
}

export function rightsInRules(rules: readonly PolicyRule[], namespace?: string): Right[] {
  return rules.flatMap(({ apiGroups, resources, verbs, resourceNames = [undefined] }) =>
    apiGroups.flatMap((group) =>
      resources.flatMap((resource) =>
        verbs.flatMap((verb) => resourceNames.map((name) => ({ verb, group, resource, namespace, name }))),
      ),
    ),
  );
}

/** What a Transaction needs to ensure these objects and to undo that. */
export function rightsToEnsure(
  objects: readonly KubeObject[],
  verbs = ['get', 'create', 'patch', 'update', 'delete'],
): Right[] {
  return objects.flatMap((object) => {
    // True of every built-in kind that we make.
    const resource = `${object.kind.toLowerCase().replace(/s$/, 'se')}s`;
    return verbs.map((verb) => ({ verb, group: groupOf(object), resource, namespace: object.metadata.namespace }));
  });
}

async function isAllowed(kube: Kube, right: Right, signal: AbortSignal): Promise<boolean> {
  const [resource, subresource] = right.resource.split('/');
  const spec = { resourceAttributes: { ...right, resource, subresource } };
  const review = await kube.request<{ status: { allowed: boolean } }>(
    '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
    {
      method: 'POST',
      body: { apiVersion: 'authorization.k8s.io/v1', kind: 'SelfSubjectAccessReview', spec },
      signal,
    },
  );
  return review.status.allowed;
}

export async function missingRights(kube: Kube, rights: readonly Right[], signal: AbortSignal): Promise<Right[]> {
  if (await isAllowed(kube, { verb: '*', group: '*', resource: '*' }, signal)) return [];
  const waiting = [...new Map(rights.map((right) => [`${right.verb} ${placeOf(right)}`, right])).values()];
  const missing: Right[] = [];
  while (waiting.length > 0) {
    const batch = waiting.splice(0, 10);
    const answers = await Promise.all(batch.map((right) => isAllowed(kube, right, signal)));
    missing.push(...batch.filter((_, index) => !answers[index]));
  }
  return missing;
}

function placeOf({ group, resource, namespace, name }: Right): string {
  return `${resource}${group && `.${group}`}${name ? ` "${name}"` : ''} ${namespace ? `in namespace ${namespace}` : 'cluster-wide'}`;
}

/** Throws one error that lists all that is missing. */
export async function requireRights(kube: Kube, rights: readonly Right[], signal: AbortSignal): Promise<void> {
  const missing = await missingRights(kube, rights, signal);
  if (missing.length === 0) return;
  const lines = [...Map.groupBy(missing, placeOf)].map(
    ([place, group]) => `  ${group.map(({ verb }) => verb).join(', ')}: ${place}`,
  );
  throw new SlipwayError('missing-rights', `You lack these rights on ${kube.server}:\n${lines.join('\n')}`, {
    remedy: "Ask the cluster's administrator for them, or use another context. Nothing was changed.",
  });
}

/** `undefined` if the user may not make that request. */
export function unlessForbidden<Value>(request: Promise<Value>): Promise<Value | undefined> {
  return request.catch(ignoreStatus(403));
}
