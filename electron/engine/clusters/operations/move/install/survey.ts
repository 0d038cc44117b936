// What a management cluster lacks, and whether what it has will do. Nothing here changes it.
import coerce from 'semver/functions/coerce.js';
import lt from 'semver/functions/lt.js';
import valid from 'semver/functions/valid.js';
import { MADE_BY, MADE_BY_LABEL } from '../../../../../../shared/node/juju/labels.ts';
import { CLUSTER } from '../../../../../../shared/node/kube/cluster-api.ts';
import { NODE, reference } from '../../../../../../shared/node/kube/objects.ts';
import { requireRights } from '../../../../../../shared/node/kube/rights.ts';
import type { Crd } from '../../../../system/definitions.ts';
import { titleOf } from '../graph.ts';
import { type MoveClient, moveRefused } from '../client.ts';
import { CRD, type InventoryEntry, PROVIDER } from './inventory.ts';
import type { ProviderContents, ProviderRelease } from './providers.ts';

/** The Kubernetes minor versions that the pinned core runs in. */
const OLDEST_MINOR = 32;
const NEWEST_MINOR = 36;

export type MissingProvider = ProviderRelease & ProviderContents;

export async function missingProviders(
  target: MoveClient,
  needed: readonly ProviderRelease[],
): Promise<MissingProvider[]> {
  const { kube, context } = target;
  await requireSameContract(target);
  const inventory = await target.list<InventoryEntry>(PROVIDER);
  const missing: MissingProvider[] = [];
  for (const provider of needed) {
    const { label, version } = provider;
    const there = inventory.find(({ metadata }) => metadata.name === label);
    if (!there) missing.push({ ...provider, ...(await provider.load(context.signal)) });
    else if (!valid(there.version) || lt(there.version, version)) {
      throw moveRefused(
        `${kube.server} has ${label} ${there.version}, and this cluster needs ${version} or later.`,
        'Upgrade it there with `clusterctl upgrade`, then move the cluster again.',
      );
    }
  }
  if (missing.length === 0) return missing;
  // A provider's roles can be granted only by someone who holds all of them.
  await requireRights(kube, [{ verb: '*', group: '*', resource: '*' }], context.signal);
  for (const provider of missing) await refuseForeign(target, provider);
  await requireRoom(target);
  return missing;
}

async function requireSameContract(target: MoveClient): Promise<void> {
  const [group, wanted] = CLUSTER.apiVersion.split('/');
  const crd = await target.find<Crd>(reference(CRD, `clusters.${group}`));
  const stored = crd?.spec.versions.find(({ storage }) => storage)?.name;
  if (!crd || stored === wanted) return;
  throw moveRefused(
    `${target.kube.server} runs Cluster API with the ${stored} contract, and this cluster needs ${wanted}.`,
    `Choose a management cluster on ${wanted}, or one without Cluster API.`,
  );
}

/** What an interrupted move of ours left is not foreign. */
async function refuseForeign(target: MoveClient, { label, parts }: MissingProvider): Promise<void> {
  const objects = parts.flatMap((part) => part.objects).filter(({ kind }) => kind !== 'Namespace');
  for (const object of objects) {
    const there = await target.find(object);
    if (!there || there.metadata.labels?.[MADE_BY_LABEL] === MADE_BY[MADE_BY_LABEL]) continue;
    throw moveRefused(
      `${target.kube.server} has the ${titleOf(there)}, but clusterctl's inventory there does not list ${label}. Something else installed it, so its version is unknown.`,
      'Choose another management cluster, or install the provider there with `clusterctl init`.',
    );
  }
}

async function requireRoom(target: MoveClient): Promise<void> {
  const { server } = target.kube;
  const { gitVersion } = await target.call((kube, signal) =>
    kube.request<{ gitVersion: string }>('/version', { signal }),
  );
  const minor = coerce(gitVersion)?.minor ?? 0;
  if (minor < OLDEST_MINOR || minor > NEWEST_MINOR) {
    throw moveRefused(
      `${server} runs Kubernetes ${gitVersion}, and Cluster API runs in 1.${OLDEST_MINOR} to 1.${NEWEST_MINOR}.`,
      'Upgrade it, or choose another management cluster.',
    );
  }
  if ((await target.list(NODE)).length === 0)
    throw moveRefused(`${server} has no node to run the providers on.`, 'Choose a cluster that has a node.');
}
