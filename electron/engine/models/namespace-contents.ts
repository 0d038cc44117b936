// What deleting a model's namespace would take besides the model.
import { CREATOR_MODEL_LABEL, MADE_BY_LABEL } from '../../../shared/node/juju/labels.ts';
import { APPLICATION_LABEL } from '../../../shared/common/models/records.ts';
import { hasStatus, type Kube, METADATA_ONLY } from '../../../shared/node/kube/client.ts';
import type { KubeObject } from '../../../shared/node/kube/objects.ts';
import { RELATION_LABEL } from '../../../shared/node/juju/relations.ts';
import type { ModelNamespace } from './volumes/read.ts';

/** Events only describe other objects, Endpoints follow their Service, and claims are listed separately as volumes. */
const IGNORED_KINDS = new Set(['Event', 'Endpoints', 'PersistentVolumeClaim']);
/** Kubernetes puts these in every namespace. */
const EVERYWHERE = new Set(['ServiceAccount/default', 'ConfigMap/kube-root-ca.crt']);
const OWN_LABELS = [MADE_BY_LABEL, APPLICATION_LABEL, RELATION_LABEL, CREATOR_MODEL_LABEL];

interface Resource {
  name: string;
  kind: string;
  namespaced: boolean;
  verbs: string[];
}

export interface Others {
  others: KubeObject[];
  /** The kinds and API groups that the server would not list. */
  unlisted: string[];
}

function isOthers({ kind, metadata: { name, labels = {}, ownerReferences = [] } }: KubeObject): boolean {
  // An object with an ownerReference is garbage-collected with its owner, and the owner is checked itself.
  return ownerReferences.length === 0 && !EVERYWHERE.has(`${kind}/${name}`) && !OWN_LABELS.some((key) => key in labels);
}

async function apiVersions(kube: Kube, signal: AbortSignal): Promise<string[]> {
  const { groups } = await kube.request<{ groups: { preferredVersion: { groupVersion: string } }[] }>('/apis', {
    signal,
  });
  return ['v1', ...groups.map(({ preferredVersion }) => preferredVersion.groupVersion)];
}

/** Looks through every kind that the server has. */
export async function othersInNamespace({ kube, name }: ModelNamespace, signal: AbortSignal): Promise<Others> {
  const unlisted: string[] = [];
  async function read<Reply>(what: string, path: string, accept?: string): Promise<Reply | undefined> {
    try {
      return await kube.request<Reply>(path, { signal, accept });
    } catch (error) {
      if (!hasStatus(error, 403, 404, 500, 503)) throw error;
      if (!hasStatus(error, 404)) unlisted.push(what);
      return undefined;
    }
  }
  async function inGroup(apiVersion: string): Promise<KubeObject[]> {
    const base = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const { resources = [] } = (await read<{ resources: Resource[] }>(apiVersion, base)) ?? {};
    const lists = resources
      .filter(
        ({ kind, namespaced, verbs }) =>
          namespaced && !IGNORED_KINDS.has(kind) && verbs.includes('list') && verbs.includes('delete'),
      )
      .map(async ({ name: plural, kind }) => {
        const list = await read<{ items: KubeObject[] | null }>(
          kind,
          `${base}/namespaces/${name}/${plural}`,
          METADATA_ONLY,
        );
        return (list?.items ?? []).map(({ metadata }) => ({ apiVersion, kind, metadata }));
      });
    return (await Promise.all(lists)).flat();
  }
  const objects = (await Promise.all((await apiVersions(kube, signal)).map(inGroup))).flat();
  return { others: objects.filter(isOthers), unlisted: unlisted.toSorted() };
}
