// The user's merge patches (RFC 7386) on the objects that Slipway generates.
import type { Answers, FieldProblem, Patch } from '../../../../shared/common/answers.ts';
import { type Fields, isFields, ownValue } from '../../../../shared/common/maps.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';

/** Machines do not boot without what Slipway has in these lists, so a patch adds to them. Each names an item's key. */
const ADDED_TO: Record<string, string> = {
  files: 'path',
  extraArgs: 'name',
  kubeletExtraArgs: 'name',
  extraEnvs: 'name',
  preKubeadmCommands: '',
  postKubeadmCommands: '',
};

function merged(target: unknown, patch: unknown, field = ''): unknown {
  const key = ownValue(ADDED_TO, field);
  if (key !== undefined && Array.isArray(target) && Array.isArray(patch)) {
    const idOf = (item: unknown): unknown => (isFields(item) ? item[key] : item);
    const given: unknown[] = patch;
    return [...(target as unknown[]).filter((item) => !given.map(idOf).includes(idOf(item))), ...given];
  }
  if (!isFields(patch)) return patch;
  const fields = new Map(Object.entries(isFields(target) ? target : {}));
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) fields.delete(name);
    else fields.set(name, merged(fields.get(name), value, name));
  }
  return Object.fromEntries(fields);
}

/** A pool's name also stands for its objects in its other zones. */
export function isPatchOf({ kind, name }: Patch, object: Manifest): boolean {
  const own = object.metadata.name;
  return kind === object.kind && (name === undefined || name === own || name === own.replace(/-z\d$/, ''));
}

/** One that matches nothing is passed over, since every later run makes the manifests again, a delete too. */
export function withPatches(objects: readonly Manifest[], { patches = [] }: Answers): Manifest[] {
  return objects.map((object) =>
    patches
      .filter((one) => isPatchOf(one, object))
      .reduce((patched, { patch }) => merged(patched, patch) as Manifest, object),
  );
}

export function unmatchedPatches(objects: readonly Manifest[], { patches = [] }: Answers): FieldProblem[] {
  return patches.flatMap((patch, index): FieldProblem[] => {
    if (objects.some((object) => isPatchOf(patch, object))) return [];
    const names = objects.filter(({ kind }) => kind === patch.kind).map(({ metadata }) => metadata.name);
    const kinds = [...new Set(objects.map(({ kind }) => kind))].filter((kind) => kind !== 'Secret');
    const [key, lack, known] =
      names.length > 0
        ? (['name', `${patch.kind} named ${JSON.stringify(patch.name)}`, names] as const)
        : (['kind', patch.kind, kinds] as const);
    const hint = suggestion(patch[key] ?? '', known) || ` It has: ${known.join(', ')}.`;
    return [{ field: `patches.${index}.${key}`, message: `The cluster has no ${lack}.${hint}` }];
  });
}

/** Each value that a patch sets or removes, with its path. A list is one value. */
function leavesOf(value: unknown, path = ''): [path: string, value: unknown][] {
  if (!isFields(value)) return [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, path ? `${path}.${key}` : key));
}

/** What names an object, and what a scale or an upgrade sets. */
const MANAGED =
  /^(apiVersion|kind|metadata(\.name|\.namespace)?|spec(\.replicas|(\.template\.spec)?\.version|\..*(infrastructure|controlPlane|config)Ref(\..*)?)?)$/;
const CLOUD_INIT_VARIABLE = /\{\{ *(ds\.meta_data|v1|local_hostname|instance_id)\b[^{}]*\}\}/g;

export function patchProblem(kind: string, patch: Fields): string | false {
  const leaves = leavesOf(patch);
  if (leaves.length === 0) return 'A patch needs a "patch" with the fields to change, such as { spec: { … } }.';
  const [managed] = leaves.find(([path]) => MANAGED.test(path)) ?? [];
  if (managed) return `Slipway sets ${managed} itself, so a patch may not.`;
  if (leaves.some(([path]) => /^spec\.clusterNetwork\.(pods|services)\b/.test(path)))
    return 'Give the cluster’s ranges as POD_CIDR and SERVICE_CIDR, which its add-ons read too.';
  const text = JSON.stringify(patch);
  if (text.includes('PRIVATE KEY-----')) return 'It holds a private key, and patches are kept and shown in the clear.';
  return (
    kind.startsWith('Kubeadm') &&
    /\{[{%#]/.test(text.replaceAll(CLOUD_INIT_VARIABLE, '')) &&
    'cloud-init would read its "{{", "{%" or "{#" as a template. Put that text in a file with "encoding: base64".'
  );
}
