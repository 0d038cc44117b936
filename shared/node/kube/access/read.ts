// Finds and merges kubeconfigs by kubectl's rules. The client library's own rules differ: it refuses a repeated name.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { InputError } from '../../../common/errors.ts';
import { type Dialect, YamlFile } from '../../yaml/read.ts';
import { readUserText } from '../../storage/user-files.ts';
import { type ClusterEntry, type ContextEntry, KubeconfigFile, type UserEntry } from './schema.ts';

export const MAX_KUBECONFIG_BYTES = 8 * 1024 * 1024;
const DIALECT: Dialect = {
  scalars: 'typed',
  merge: true,
  onlyOne: 'It holds several YAML documents. Save each as a file, and list them in KUBECONFIG.',
};

/** Relative paths in an entry start from `folder`, that of the file that it came from. */
export type Located<Entry> = Entry & { folder: string };

export interface Kubeconfig {
  files: string[];
  currentContext?: string;
  clusters: Map<string, Located<ClusterEntry>>;
  users: Map<string, Located<UserEntry>>;
  contexts: Map<string, ContextEntry>;
}

export function invalidKubeconfig(message: string, remedy = 'Correct the kubeconfig and try again.'): InputError {
  return new InputError('kubeconfig-invalid', message, { remedy });
}

/** No error quotes the text, which holds keys and tokens. */
export function kubeconfigYaml(text: string, path = 'The kubeconfig'): YamlFile {
  return new YamlFile(text, DIALECT, (why, { line }) => invalidKubeconfig(`${path}:${line}: ${why}`));
}

export function parseKubeconfig(text: string, path: string): KubeconfigFile {
  const parsed = KubeconfigFile.safeParse(kubeconfigYaml(text, path).data() ?? {});
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join('.');
  throw invalidKubeconfig(`${path} is not a kubeconfig${field ? `: "${field}" is missing or wrong` : ''}.`);
}

/** The files of $KUBECONFIG that `counts` accepts, or else the usual one. They need not exist. */
export function kubeconfigFiles(counts = (_file: string): boolean => true): string[] {
  const listed = (process.env.KUBECONFIG ?? '').split(delimiter).filter((file) => file && counts(file));
  return listed.length > 0 ? [...new Set(listed)] : [join(homedir(), '.kube', 'config')];
}

function keepFirst<Value>(entries: Map<string, Value>, name: string, value: Value): void {
  if (!entries.has(name)) entries.set(name, value);
}

/** `file` alone if given; else those of $KUBECONFIG that exist, where the first to define a name wins; else the usual one. */
export async function readKubeconfigs(file?: string): Promise<Kubeconfig> {
  const merged: Kubeconfig = {
    files: file ? [file] : kubeconfigFiles().filter((path) => existsSync(path)),
    clusters: new Map(),
    users: new Map(),
    contexts: new Map(),
  };
  for (const path of merged.files) {
    const config = parseKubeconfig(await readUserText(path, 'a kubeconfig', MAX_KUBECONFIG_BYTES), path);
    const folder = dirname(resolve(path));
    merged.currentContext ||= config['current-context'] ?? undefined;
    for (const { name, cluster } of config.clusters ?? []) keepFirst(merged.clusters, name, { ...cluster, folder });
    for (const { name, user } of config.users ?? []) keepFirst(merged.users, name, { ...user, folder });
    for (const { name, context } of config.contexts ?? []) keepFirst(merged.contexts, name, context ?? {});
  }
  return merged;
}
