// What can be wrong with the keys that reach the nodes or the cloud: `kubernetes`, `proxy`, `tags` and the rest.
import {
  type Answers,
  ARGUMENT_KEYS,
  type FieldProblem,
  type KubernetesSettings,
  problemsIn,
} from '../../../shared/common/answers.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { mapValues, withoutVacant } from '../../../shared/common/maps.ts';
import { nodeFilesOf } from '../../../shared/common/node-files.ts';
import { CLUSTER_KEYS, type ClusterKey } from '../../../shared/common/platforms.ts';
import { isHost } from '../platforms/cloud/answer-rules.ts';
import { argumentProblem, gatesProblem } from '../platforms/kubeadm/arguments.ts';
import { readNodeFile } from '../platforms/kubeadm/node-settings.ts';
import { patchProblem } from '../platforms/kubeadm/patches.ts';
import type { Platform } from '../platforms/platform.ts';
import { isRange, rangeProblem } from '../platforms/ranges.ts';
import { passwordInUrl } from './secrets.ts';
import { pathProblem } from './variable-problems.ts';

type Found = Record<string, string | false | undefined>;

/** They all travel in a machine's boot data, of which clouds take as little as 48 KiB. */
const MAX = { arguments: 50, registries: 20, noProxy: 50, certificates: 10, tags: 40, ranges: 50, patches: 50 };
const MAX_PATCH_BYTES = 32 * 1024;
const NO_PASSWORD = 'It holds a password, which anyone who can read a machine’s boot data would see.';

const trimmed = (list: string[] | undefined): string[] | undefined => list?.map((item) => item.trim());

/** Each key that says something. */
export function tidyClusterKeys(answers: Answers): Partial<Answers> {
  const { kubernetes, registries, proxy, tags, patches } = answers;
  return withoutVacant({
    zones: trimmed(answers.zones),
    tags,
    apiAllowedRanges: trimmed(answers.apiAllowedRanges),
    kubernetes: withoutVacant(kubernetes ?? {}),
    proxy: withoutVacant({ http: proxy?.http?.trim(), https: proxy?.https?.trim(), noProxy: trimmed(proxy?.noProxy) }),
    authorities: answers.authorities,
    registries: mapValues(registries, ({ mirror }) => ({ mirror: mirror.trim().replace(/\/$/, '') })),
    patches: patches?.map(({ kind, name, patch }) => ({
      kind: kind.trim(),
      ...(name?.trim() && { name: name.trim() }),
      patch,
    })),
  });
}

/** The problem of each item of a list or a map, unless there are over `most`. */
function each<Item>(
  field: string,
  items: readonly Item[] | Record<string, Item> | undefined,
  most: number,
  problemOf: (item: Item, key: string) => Found[string] | Found,
): Found {
  const pairs: [string, Item][] = Object.entries(items ?? {});
  if (pairs.length > most) return { [field]: `"${field}" holds at most ${most}, not ${pairs.length}.` };
  return Object.fromEntries(
    pairs.flatMap(([key, item]) => {
      const found = problemOf(item, key);
      if (typeof found !== 'object') return [[`${field}.${key}`, found]];
      return Object.entries(found).map(([inner, message]) => [`${field}.${key}${inner}`, message]);
    }),
  );
}

function isHostAndPort(text: string): boolean {
  const [, host = '', port = '1'] = /^([^:]+)(?::(\d{1,5}))?$/.exec(text) ?? [];
  return isHost(host) && Number(port) >= 1 && Number(port) <= 65_535;
}

/** It repeats nothing of the address, which may hold a password in a form that is not recognised. */
function addressProblem(address: string, example: string, mayHavePath: boolean): string | false {
  if (address.includes('@')) return `Give the address without a user or a password. ${NO_PASSWORD}`;
  const [, host = '', path = ''] = /^https?:\/\/([^/]+)((?:\/[\w.~-]+)*)\/?$/.exec(address) ?? [];
  const isUsable = address.length <= 255 && isHostAndPort(host) && URL.canParse(address) && (mayHavePath || !path);
  return !isUsable && `Give an address such as ${example}.`;
}

function kubernetesProblems(settings: KubernetesSettings): Found {
  const found = each('kubernetes.featureGates', settings.featureGates, MAX.arguments, (_, gate) =>
    /^[A-Z][A-Za-z\d]*$/.test(gate) ? false : `${JSON.stringify(gate)} is not a feature gate such as ImageVolume.`,
  );
  found['kubernetes.featureGates'] ||= gatesProblem(settings);
  for (const key of ARGUMENT_KEYS) {
    const problemOf = (value: string, name: string): string | false =>
      passwordInUrl(value) ? NO_PASSWORD : argumentProblem(key, name, settings);
    Object.assign(found, each(`kubernetes.${key}`, settings[key], MAX.arguments, problemOf));
  }
  return found;
}

const RULES: Record<ClusterKey, (answers: Answers) => Found> = {
  kubernetes: ({ kubernetes = {} }) => kubernetesProblems(kubernetes),
  registries: ({ registries }) =>
    each('registries', registries, MAX.registries, ({ mirror }, host) => ({
      '':
        host !== '_default' &&
        !(isHostAndPort(host) && host === host.toLowerCase()) &&
        'Name a registry as an image’s name does, such as docker.io or registry.example.com:5000, or _default for all.',
      '.mirror': addressProblem(mirror, 'https://mirror.example.com', true),
    })),
  proxy: ({ kubernetesVersion, proxy: { http, https, noProxy } = {} }) => ({
    proxy:
      (!http && !https && 'A proxy needs its address, as "http", "https" or both.') ||
      (kubernetesVersion.startsWith('v1.30.') &&
        'kubeadm can give the API server a proxy only from Kubernetes v1.31 on.'),
    'proxy.http': http && addressProblem(http, 'http://proxy.example.com:3128', false),
    'proxy.https': https && addressProblem(https, 'http://proxy.example.com:3128', false),
    ...each('proxy.noProxy', noProxy, MAX.noProxy, (item) => {
      const isUsable = item.length <= 150 && (isHostAndPort(item.replace(/^\*?\./, '')) || isRange(item));
      return !isUsable && 'Give one host, domain or IPv4 range in each entry, such as .example.com or 100.64.0.0/10.';
    }),
  }),
  authorities: ({ authorities }) => each('authorities', authorities, MAX.certificates, () => false),
  tags: ({ tags }) =>
    each('tags', tags, MAX.tags, (value, key) => {
      if (key.trim() === '' || key.length > 128 || value.length > 256)
        return 'A tag has a key of 1 to 128 characters, and a value of up to 256.';
      if (passwordInUrl(value)) return 'It holds a password, and anyone who can list the machines sees their tags.';
      return (/\p{Cc}/u.test(key + value) || !(key + value).isWellFormed()) && 'A tag is one line of text.';
    }),
  apiAllowedRanges: ({ apiAllowedRanges: ranges = [] }) =>
    each('apiAllowedRanges', ranges, MAX.ranges, (range, index) => {
      if (ranges.indexOf(range) < Number(index)) return `${range} is listed twice.`;
      return range !== '0.0.0.0/0' && rangeProblem(range, { example: '203.0.113.0/24', widest: 1, narrowest: 32 });
    }),
  patches({ patches }) {
    if (JSON.stringify(patches).length > MAX_PATCH_BYTES)
      return { patches: `Together, the patches hold at most ${MAX_PATCH_BYTES / 1024} KiB.` };
    return each('patches', patches, MAX.patches, ({ kind, patch }) => ({
      '.kind':
        (kind === '' && 'A patch needs a "kind", such as KubeadmControlPlane.') ||
        (kind === 'Secret' && 'A Secret cannot be patched, since patches are kept and shown in the clear.'),
      '.patch': passwordInUrl(JSON.stringify(patch, undefined, 1)) ? NO_PASSWORD : patchProblem(kind, patch),
    }));
  },
};

async function fileProblems(answers: Answers): Promise<Found> {
  const found: Found = {};
  let certificates = 0;
  for (const file of nodeFilesOf(answers)) {
    // A pipe could not be read again for the manifests.
    found[file.field] = file.path === '' ? 'Give the path of a file.' : await pathProblem(file.path, 'file');
    try {
      const { length } = found[file.field] ? [] : await readNodeFile(file);
      if (file.field.startsWith('authorities.')) certificates += length;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      found[file.field] = error.message;
    }
  }
  const excess = `The nodes take at most ${MAX.certificates} certificates, not ${certificates}. Give only your own authorities.`;
  return { ...found, authorities: certificates > MAX.certificates && excess };
}

export async function clusterKeyProblems(answers: Answers, { info, templates }: Platform): Promise<FieldProblem[]> {
  function refusalOf(key: ClusterKey): string | false {
    if (answers.template || templates?.file) return `A template makes its own objects, so it takes no "${key}".`;
    return !info.honours?.keys?.includes(key) && `The ${info.id} platform takes no "${key}".`;
  }
  const problems = CLUSTER_KEYS.filter((key) => answers[key]).flatMap((key) => {
    const refusal = refusalOf(key);
    return problemsIn(refusal ? { [key]: refusal } : RULES[key](answers));
  });
  const isRefused = problems.some(({ field }) => field === 'authorities' || field === 'kubernetes');
  return isRefused ? problems : [...problems, ...problemsIn(await fileProblems(answers))];
}
