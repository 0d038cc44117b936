// Reads add-ons from upstream's pinned manifests, and changes the settings that those have no variable for.
import { readFile } from 'node:fs/promises';
import { InputError } from '../../../shared/common/errors.ts';
import type { ADDON_RELEASES, ReleasedAddon } from '../components/addon-releases.ts';
import type { ADDON_SOURCES, AddonModule } from '../components/addon-sources.ts';
import { componentFile } from '../components/index.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import { evaluate } from '../templates/evaluate.ts';
import { fill } from '../templates/fill.ts';
import { objectsOf, parseObjects, textsIn } from '../templates/objects.ts';
import { parseTemplate, variablesIn } from '../templates/syntax.ts';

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

const released = new Map<string, Manifest[]>();

/** The objects in files of an add-on's own release, which have no variables. */
export async function releaseObjects<Name extends ReleasedAddon>(
  name: Name,
  ...paths: (typeof ADDON_RELEASES)[Name]['files'][number][]
): Promise<Manifest[]> {
  const objects: Manifest[] = [];
  for (const path of paths) {
    const file = await componentFile('addons', `releases/${name}/${path}`);
    const parsed = released.get(file) ?? parseObjects(await readFile(file, 'utf8'));
    released.set(file, parsed);
    objects.push(...structuredClone(parsed));
  }
  return objects;
}

export function named(objects: readonly Manifest[], kinds: string[], name: string): Manifest {
  const found = objects.find(({ kind, metadata }) => metadata.name === name && kinds.includes(kind));
  if (!found) throw new Error(`Upstream's manifest has no ${kinds.join(' or ')} named ${name}`);
  return found;
}

/** The objects inside the ConfigMap or Secret of that name, which upstream's own resource set would deliver. */
export function embeddedObjects(objects: readonly Manifest[], name: string): Manifest[] {
  return Object.values(textsIn(named(objects, ['ConfigMap', 'Secret'], name))).flatMap(parseObjects);
}

/** Gives that tag to each image whose name holds `image`. There must be one, so that a change upstream is noticed. */
export function withImageVersion(objects: Manifest[], image: string, version: string): Manifest[] {
  const containers = objects
    .flatMap(({ spec }) => (spec as { template?: { spec: AddonPod } } | undefined)?.template?.spec ?? [])
    .flatMap((pod) => [...(pod.initContainers ?? []), ...pod.containers])
    .filter((container) => container.image.includes(image));
  if (containers.length === 0) throw new Error(`Upstream's manifest has no image ${image}`);
  for (const container of containers) container.image = container.image.replace(/:[^:/]+$/, () => `:${version}`);
  return objects;
}

interface Container {
  image: string;
  env?: object[];
  command?: string[];
  args?: string[];
  volumeMounts?: { name: string }[];
}

export interface AddonPod {
  initContainers?: Container[];
  containers: [Container];
  nodeSelector?: Record<string, string>;
  tolerations?: { effect?: string }[];
  volumes?: { name: string }[];
}

/** The pod template of the Deployment or DaemonSet of that name, to be changed in place. */
export function podOf(objects: readonly Manifest[], name: string): AddonPod {
  return (named(objects, ['Deployment', 'DaemonSet'], name).spec as { template: { spec: AddonPod } }).template.spec;
}

/** For the rights that a release needs and its manifest lacks. */
export function addRules(objects: readonly Manifest[], clusterRole: string, ...rules: object[]): void {
  (named(objects, ['ClusterRole'], clusterRole).rules as object[]).push(...rules);
}

/** Each flag must be there already, so that a change upstream is noticed. */
export function setFlags({ containers: [container] }: AddonPod, flags: Record<string, string>): void {
  const words = container.args ?? container.command ?? [];
  for (const [flag, value] of Object.entries(flags)) {
    const index = words.findIndex((word) => word.startsWith(`--${flag}=`));
    if (index < 0) throw new Error(`Upstream's manifest has no flag --${flag}`);
    words[index] = `--${flag}=${value}`;
  }
}
