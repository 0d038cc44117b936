// Adds a cluster to the user's own kubeconfig. Nothing else in Slipway writes that file.
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { dirname, resolve, sep } from 'node:path';
import pRetry from 'p-retry';
import type { MergePlan, MergeResult } from '../../../shared/common/desktop.ts';
import { codeOf, InputError, SlipwayError } from '../../../shared/common/errors.ts';
import { clustersFolder } from '../paths/folders.ts';
import { readKubeconfig } from '../clusters/workloads.ts';
import { invalidKubeconfig, kubeconfigFiles, MAX_KUBECONFIG_BYTES } from '../../../shared/node/kube/access/read.ts';
import { makePrivateFolder } from '../../../shared/node/storage/files.ts';
import { readStart, unusableFile } from '../../../shared/node/storage/user-files.ts';
import { checkWritable, fileAt, writeUserFile } from '../../../shared/node/storage/user-output.ts';
import { decodeKubeconfig, type Entries, type KubeconfigText, standingOf, withEntries } from './edit.ts';
import { contentOf, type NamedEntry, type Section } from './splice.ts';

const LOCK_RETRIES = { retries: 30, minTimeout: 100, factor: 1 };
const CONTEXT_NAME = /^[^\s\p{C}]{1,253}$/u;
const NOUNS: Record<Section, string> = { clusters: 'a cluster', users: 'a user', contexts: 'a context' };

export interface MergeRequest {
  /** For the context, its cluster and its user. By default the cluster's own name. */
  context?: string;
  /** By default the file that kubectl would write. */
  file?: string;
  /** Replace other entries that have the name. */
  replace?: boolean;
  /** Make it the current context. */
  use?: boolean;
}

/** Slipway's own are left out: it tells users to point KUBECONFIG at them, and deletes them with their clusters. */
function listedFiles(): string[] {
  const theirs = kubeconfigFiles((file) => !resolve(file).startsWith(clustersFolder() + sep));
  return [...new Set(theirs.map((file) => resolve(file)))];
}

/** As kubectl chooses: the first that exists, or else the last. */
function chooseFiles(named: string | undefined): { file: string; others: string[] } {
  if (named !== undefined) return { file: resolve(named), others: [] };
  const listed = listedFiles();
  const file = listed.find((one) => existsSync(one)) ?? listed.at(-1) ?? '';
  return { file, others: listed.filter((other) => other !== file) };
}

async function entriesOf(cluster: string, name: string): Promise<Entries> {
  if (!CONTEXT_NAME.test(name)) {
    const message = 'Give a name of 1 to 253 characters, with no spaces.';
    throw new InputError('invalid-name', `${JSON.stringify(name)} is not a context name.`, { remedy: message });
  }
  const { clusters, users } = contentOf(await readKubeconfig(cluster)) as Partial<Record<Section, NamedEntry[]>>;
  if (!clusters?.[0] || !users?.[0]) throw invalidKubeconfig(`The kubeconfig of "${cluster}" is damaged.`);
  return {
    clusters: { name, cluster: clusters[0].cluster },
    users: { name, user: users[0].user },
    contexts: { name, context: { cluster: name, user: name } },
  };
}

async function read(path: string): Promise<KubeconfigText & { bytes: Buffer | undefined }> {
  const found = await fileAt(path);
  if (found && found.size > MAX_KUBECONFIG_BYTES)
    throw unusableFile(path, 'it is over 8 MiB, the limit for a kubeconfig');
  const bytes = found && (await readStart(path, MAX_KUBECONFIG_BYTES));
  return { ...decodeKubeconfig(bytes ?? Buffer.alloc(0), path), bytes };
}

async function planFor({ path, text }: KubeconfigText, others: string[], entries: Entries): Promise<MergePlan> {
  const { missing, clashing } = standingOf(text, entries);
  const clashes = clashing.map((section) => NOUNS[section]);
  // The first file to define a name wins, so a new entry here would hide one in a later file.
  for (const other of others) {
    const later = await read(other).catch(() => undefined);
    const hidden = standingOf(later?.text ?? '', entries).clashing.filter((section) => missing.includes(section));
    clashes.push(...hidden.map((section) => `${NOUNS[section]} (in ${other})`));
  }
  return { file: path, isPresent: missing.length + clashing.length === 0, clashes };
}

/** Changes nothing. */
export async function planMerge(cluster: string, request: MergeRequest = {}): Promise<MergePlan> {
  const { file, others } = chooseFiles(request.file);
  const entries = await entriesOf(cluster, request.context ?? cluster);
  return planFor(await read(file), others, entries);
}

/** The lock that kubectl takes before it writes. */
async function lock(file: string): Promise<AsyncDisposable> {
  const path = `${file}.lock`;
  const isTaken = (error: unknown): boolean => codeOf(error) === 'EEXIST';
  try {
    await pRetry(() => writeFile(path, '', { flag: 'wx', mode: 0o600 }), {
      ...LOCK_RETRIES,
      shouldRetry: ({ error }) => isTaken(error),
    });
  } catch (error) {
    if (!isTaken(error)) throw error;
    throw new SlipwayError('busy', `Another program is changing ${file}.`, {
      remedy: `Try again. If nothing is, remove ${path}.`,
    });
  }
  return { [Symbol.asyncDispose]: () => rm(path, { force: true }) };
}

/** Beside the link and not its target, which may be in a repository of dotfiles. */
async function backUp(file: string, bytes: Buffer): Promise<string> {
  const path = `${file}.slipway-${new Date().toISOString().replaceAll(/[-:.]/g, '')}.bak`;
  await writeFile(path, bytes, { flag: 'wx', mode: 0o600, flush: true });
  return path;
}

export async function mergeKubeconfig(cluster: string, request: MergeRequest = {}): Promise<MergeResult> {
  const { context = cluster, replace = false, use = false } = request;
  const { file, others } = chooseFiles(request.file);
  const entries = await entriesOf(cluster, context);
  await makePrivateFolder(dirname(file));
  await checkWritable(file);

  await using _lock = await lock(file);
  const before = await read(file);
  const { clashes } = await planFor(before, others, entries);
  if (clashes.length > 0 && !replace) {
    throw new InputError('name-clash', describeClash(file, context, clashes), {
      remedy: 'Give another name with --as NAME, or add --yes to replace what is there. Nothing was changed.',
    });
  }
  const after = withEntries(before, entries, use);
  if (after === before.text) return { file, context, changed: false };
  const backup = before.bytes && (await backUp(file, before.bytes));
  await writeUserFile(file, before.encode(after));
  return { file, context, changed: true, backup };
}

export function describeClash(file: string, context: string, clashes: string[]): string {
  return `${file} already has ${new Intl.ListFormat('en-GB').format(clashes)} called "${context}".`;
}
