// Writes a system's CRDs straight into etcd while its API server starts. Through the API server, each CRD is
// validated and stored up to three times, which takes longer than all the rest of the start.
import { sha256 } from '../components/hash.ts';
import { type Crd, type Definition, isCrd } from './definitions.ts';

export interface Etcd {
  get: (key: string, signal: AbortSignal) => Promise<{ value: string; revision: string } | undefined>;
  /** Writes only if the key is still at `revision`, where "0" means absent. Tells whether it wrote. */
  put: (key: string, value: string, revision: string, signal: AbortSignal) => Promise<boolean>;
}

const CRD_PREFIX = '/registry/apiextensions.k8s.io/customresourcedefinitions/';
/** Covers all of a CRD but its conversion webhook, whose address is new at every start. */
const DIGEST = 'slipway.io/digest';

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

function withDigest(crd: Crd): Crd {
  const { metadata, spec } = crd;
  const digest = sha256(JSON.stringify([metadata, { ...spec, conversion: spec.conversion?.strategy }]));
  return { ...crd, metadata: { ...metadata, annotations: { ...metadata.annotations, [DIGEST]: digest } } };
}

async function preload(crd: Crd, etcd: Etcd, signal: AbortSignal): Promise<boolean> {
  const key = CRD_PREFIX + crd.metadata.name;
  const stored = await etcd.get(key, signal);
  if (!stored) return etcd.put(key, JSON.stringify(established(crd)), '0', signal);
  const { metadata, status } = JSON.parse(stored.value) as Crd & { status: object };
  if (metadata.annotations?.[DIGEST] !== crd.metadata.annotations?.[DIGEST]) return false;
  if (crd.spec.conversion?.strategy !== 'Webhook') return true;
  return etcd.put(key, JSON.stringify({ ...crd, metadata, status }), stored.revision, signal);
}

/**
 * Returns the definitions that are left for the API server: the webhook configurations, and each CRD that differs from
 * the stored one, since only the API server can tell whether the change would strand stored objects.
 */
export async function preloadCrds(
  definitions: readonly Definition[],
  etcd: Etcd,
  signal: AbortSignal,
): Promise<Definition[]> {
  const left: Definition[] = [];
  for (const one of definitions) {
    const marked = isCrd(one) ? withDigest(one) : one;
    if (!isCrd(marked) || !(await preload(marked, etcd, signal))) left.push(marked);
  }
  return left;
}
