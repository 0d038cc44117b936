// Writes a new system's CRDs straight into etcd while its API server starts. Through the API server, each CRD is
// validated and stored three times before it is established, which takes longer than all the rest of the start.
import { type Crd, type Definition, isCrd } from './definitions.ts';

/** Tells whether it wrote the key. It never overwrites one. */
export type CreateInEtcd = (key: string, value: object, signal: AbortSignal) => Promise<boolean>;

const CRD_PREFIX = '/registry/apiextensions.k8s.io/customresourcedefinitions/';

/** The CRD as the API server stores it once it has accepted its names. */
function established(crd: Crd): object {
  const now = new Date().toISOString();
  const conditions = [
    { type: 'NamesAccepted', reason: 'NoConflicts', message: 'no conflicts found' },
    { type: 'Established', reason: 'InitialNamesAccepted', message: 'the initial names have been accepted' },
  ];
  return {
    ...crd,
    metadata: { ...crd.metadata, uid: crypto.randomUUID(), generation: 1, creationTimestamp: now },
    status: {
      acceptedNames: crd.spec.names,
      storedVersions: crd.spec.versions.filter(({ storage }) => storage).map(({ name }) => name),
      conditions: conditions.map((condition) => ({ ...condition, status: 'True', lastTransitionTime: now })),
    },
  };
}

/**
 * Returns the definitions that are left for the API server: the webhook configurations, and each CRD that etcd
 * already holds, since only the API server can tell whether a change to it would strand stored objects.
 */
export async function preloadCrds(
  definitions: readonly Definition[],
  create: CreateInEtcd,
  signal: AbortSignal,
): Promise<Definition[]> {
  const left: Definition[] = [];
  for (const one of definitions) {
    if (!isCrd(one) || !(await create(CRD_PREFIX + one.metadata.name, established(one), signal))) left.push(one);
  }
  return left;
}
