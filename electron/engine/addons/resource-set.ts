// Delivers an add-on with a ClusterResourceSet.
import type { Answers } from '../../../shared/common/answers.ts';
import { CLUSTER_NAME_LABEL, CLUSTER_NAMESPACE } from '../../../shared/node/kube/cluster-api.ts';
import { type Manifest, SECRET } from '../../../shared/node/kube/objects.ts';
import { toKubeYaml } from '../../../shared/node/yaml/write.ts';

// A Secret holds 1 MiB at most.
const MAX_SECRET_BYTES = 900 * 1024;

/** What makes Cluster API deliver `objects` to the new cluster, once. They travel in Secrets, as they may hold some. */
export function resourceSet(answers: Answers, name: string, objects: readonly Manifest[]): Manifest[] {
  const labels = { [CLUSTER_NAME_LABEL]: answers.name };
  const metadata = (suffix: string): Manifest['metadata'] => ({
    name: `${answers.name}-${name}${suffix}`,
    namespace: CLUSTER_NAMESPACE,
    labels,
  });
  const secrets = inBatches(objects.map(yamlOf)).map((batch, index) => ({
    ...SECRET,
    metadata: metadata(index === 0 ? '-addon' : `-addon-${index + 1}`),
    type: 'addons.cluster.x-k8s.io/resource-set',
    stringData: { 'objects.yaml': batch.join('---\n') },
  }));
  const resources = secrets.map((secret) => ({ kind: secret.kind, name: secret.metadata.name }));
  return [
    ...secrets,
    {
      apiVersion: 'addons.cluster.x-k8s.io/v1beta2',
      kind: 'ClusterResourceSet',
      metadata: metadata(''),
      spec: { strategy: 'ApplyOnce', clusterSelector: { matchLabels: labels }, resources },
    },
  ];
}

/** Writing the CRDs, which no answer changes, would be most of a preview's time. */
const writtenCrds = new Map<string, string>();

function yamlOf(object: Manifest): string {
  if (object.kind !== 'CustomResourceDefinition') return toKubeYaml(object);
  const key = JSON.stringify(object);
  const text = writtenCrds.get(key) ?? toKubeYaml(object);
  writtenCrds.set(key, text);
  return text;
}

function inBatches(texts: readonly string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const text of texts) {
    const size = Buffer.byteLength(text);
    if (size > room) {
      batches.push([]);
      room = MAX_SECRET_BYTES;
    }
    batches.at(-1)?.push(text);
    room -= size;
  }
  return batches;
}
