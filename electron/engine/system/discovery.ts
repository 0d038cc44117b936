import type { Kube } from '../../../shared/node/kube/client.ts';
import { retryTransient } from '../../../shared/node/kube/retry.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';
import type { Crd } from './definitions.ts';

interface Discovery {
  items: { metadata: { name: string }; versions?: { version: string; resources?: { resource: string }[] }[] }[];
}

const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';

/** A manager exits at once if discovery lacks one of its kinds, and discovery trails a CRD's own status. */
export async function awaitDiscovery(kube: Kube, crds: readonly Crd[], signal: AbortSignal): Promise<void> {
  const wanted = crds.flatMap(({ spec }) =>
    spec.versions.filter(({ served }) => served).map(({ name }) => `${spec.group}/${name}/${spec.names.plural}`),
  );
  await pollUntil(async () => {
    const { items } = await retryTransient(
      () => kube.request<Discovery>('/apis', { accept: AGGREGATED, signal }),
      signal,
    );
    const listed = items.flatMap(({ metadata, versions = [] }) =>
      versions.flatMap(({ version, resources = [] }) =>
        resources.map(({ resource }) => `${metadata.name}/${version}/${resource}`),
      ),
    );
    return new Set(listed).isSupersetOf(new Set(wanted));
  }, signal);
}
