// What a new cluster needs besides its machines, taken from upstream's pinned manifests.
import { readFile } from 'node:fs/promises';
import type { Answers } from '../../../shared/common/answers.ts';
import { InputError } from '../../../shared/common/errors.ts';
import type { ADDON_SOURCES, AddonModule } from '../components/addon-sources.ts';
import { componentFile } from '../components/index.ts';
import { CLUSTER_NAME_LABEL, CLUSTER_NAMESPACE } from '../../../shared/node/kube/cluster-api.ts';
import { toKubeYaml } from '../../../shared/node/yaml/write.ts';
import { type DataObject, type Manifest, SECRET, textIn } from '../../../shared/node/kube/objects.ts';
import { evaluate } from '../templates/evaluate.ts';
import { fill } from '../templates/fill.ts';
import { objectsOf, parseObjects } from '../templates/objects.ts';
import { parseTemplate, variablesIn } from '../templates/syntax.ts';

/** What `calico` delivers, for a plan. */
export const CALICO = 'Calico v3.31.4';

// A Secret holds 1 MiB at most.
const MAX_SECRET_BYTES = 900 * 1024;

/** The latest reading of each file, since a preview is made again at every change of an answer. */
const latest = new Map<string, { key: string; objects: Manifest[] }>();

/** A variable that is not given takes the file's default, or stays as `${NAME}`. */
export async function upstreamObjects<Module extends AddonModule>(
  module: Module,
  path: (typeof ADDON_SOURCES)[Module][number],
  variables: Readonly<Record<string, string | undefined>> = {},
): Promise<Manifest[]> {
  const file = await componentFile('addons', `${module}/${path}`);
  const parts = parseTemplate(await readFile(file, 'utf8'));
  const values = variablesIn(parts).map(
    ({ name, required }) => [name, variables[name] ?? (required ? `\${${name}}` : '')] as const,
  );
  const key = JSON.stringify(values);
  let reading = latest.get(file);
  if (reading?.key !== key) {
    const filled = fill(evaluate(parts, Object.fromEntries(values)), () => true);
    const refused = filled.refused.find(({ variable }) => variables[variable] !== undefined);
    if (refused) {
      throw new InputError('invalid-answers', `variables.${refused.variable}: Upstream's add-on ${refused.problem}.`, {
        remedy: 'Give it another value. Nothing was changed.',
      });
    }
    reading = { key, objects: objectsOf(filled) };
    latest.set(file, reading);
  }
  return structuredClone(reading.objects);
}

/** The objects inside the ConfigMap or Secret of that name, which upstream's own resource set would deliver. */
export function embeddedObjects(objects: readonly Manifest[], name: string): Manifest[] {
  const holder: (DataObject & { stringData?: Record<string, string> }) | undefined = objects.find(
    ({ kind, metadata }) => metadata.name === name && ['ConfigMap', 'Secret'].includes(kind),
  );
  if (!holder) throw new Error(`Upstream's manifest has no ConfigMap or Secret named ${name}`);
  const texts = Object.keys(holder.data ?? {}).map((key) => textIn(holder, key) ?? '');
  return [...texts, ...Object.values(holder.stringData ?? {})].flatMap(parseObjects);
}

export interface CalicoOptions {
  /** Between all nodes, `ipip` needs TCP 179 and IP protocol 4, and `vxlan` needs UDP 4789. */
  encapsulation?: 'ipip' | 'vxlan';
  /** Of the pods' interfaces. Calico works it out otherwise. */
  mtu?: number;
}

type Probe = { exec: { command: string[] } };

interface CalicoNode {
  env: { name: string; value?: string }[];
  livenessProbe: Probe;
  readinessProbe: Probe;
}

export async function calico(
  answers: Answers,
  { encapsulation = 'ipip', mtu }: CalicoOptions = {},
): Promise<Manifest[]> {
  const objects = await upstreamObjects('aws', 'test/e2e/data/cni/calico.yaml');
  const named = (kind: string, name: string): Manifest | undefined =>
    objects.find((object) => object.kind === kind && object.metadata.name === name);
  const config = named('ConfigMap', 'calico-config')?.data as Record<string, string>;
  const daemons = named('DaemonSet', 'calico-node')?.spec as { template: { spec: { containers: [CalicoNode] } } };
  const [node] = daemons.template.spec.containers;
  const set = (name: string, value: string): void => {
    node.env = [...node.env.filter((one) => one.name !== name), { name, value }];
  };
  if (answers.variables.POD_CIDR) set('CALICO_IPV4POOL_CIDR', answers.variables.POD_CIDR);
  if (mtu) config.veth_mtu = String(mtu);
  if (encapsulation === 'vxlan') {
    // What Calico's own VXLAN manifest differs in: BIRD does not run, so it is not probed.
    config.calico_backend = 'vxlan';
    set('CALICO_IPV4POOL_IPIP', 'Never');
    set('CALICO_IPV4POOL_VXLAN', 'Always');
    for (const { exec } of [node.livenessProbe, node.readinessProbe]) {
      exec.command = exec.command.filter((word) => !word.startsWith('-bird-'));
    }
  }
  return objects;
}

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
