// Copies of the files that a cluster's answers name, so that it can be deleted when they have changed or gone.
// Those that hold the cloud's credentials are kept with its secrets, and the rest in `inputs/`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Answers, SecretStorage } from '../../../../shared/common/answers.ts';
import { InputError, SlipwayError } from '../../../../shared/common/errors.ts';
import { MASK } from '../../../../shared/common/masking.ts';
import { questionsFor } from '../../answers/questions.ts';
import { accountQuestions } from '../../../../shared/common/platforms.ts';
import { nodeFilesOf, withNodeFiles } from '../../../../shared/common/node-files.ts';
import { type Saved, saveSecrets, type StateFolder } from '../../credentials/index.ts';
import { platformNamed } from '../../platforms/index.ts';
import { readNodeFile } from '../../platforms/kubeadm/node-settings.ts';
import { ETCD_FILES } from '../../platforms/kubeadm/questions.ts';
import { makePrivateFolder, namesIn, removeWhole, writePrivateFile } from '../../../../shared/node/storage/files.ts';
import { runtimeFolder } from '../../paths/runtime-folder.ts';
import { readStart, unusableFile } from '../../../../shared/node/storage/user-files.ts';
import { templateText } from '../../templates/read.ts';
import { accountRedactor, refuseExposingTemplate } from './exposure.ts';

export const INPUTS = 'inputs';
const TEMPLATE = 'template.yaml';
const MAX_BYTES = 16 * 1024 * 1024;

type Files = Saved['files'];

async function bytesOf(path: string): Promise<Buffer> {
  const bytes = await readStart(path, MAX_BYTES + 1);
  if (bytes.length > MAX_BYTES) throw unusableFile(path, `it is over ${MAX_BYTES / 1024 ** 2} MiB`);
  return bytes;
}

/** The files that sign in, by variable. One that an unused way of signing in names may have gone. */
export async function readKeyFiles({ platform, variables }: Answers): Promise<Files> {
  const files: Files = {};
  for (const { variable, kind } of accountQuestions(platformNamed(platform).info)) {
    const path = variables[variable];
    if (kind === 'file' && path && existsSync(path)) files[variable] = await bytesOf(path);
  }
  return files;
}

/** The key files and the whole template, by their names in `inputs/`. */
export async function readInputFiles(answers: Answers): Promise<Files> {
  const template = answers.template && Buffer.from(await templateText(answers.template));
  return { ...(await readKeyFiles(answers)), ...(template && { [TEMPLATE]: template }) };
}

/** The only answer that is a folder is an external etcd's. Returns the names of the copies. */
async function copyFolders(inputs: string, answers: Answers): Promise<string[]> {
  const names: string[] = [];
  for (const { variable, kind } of await questionsFor(answers)) {
    const [from, to] = [answers.variables[variable], join(inputs, variable)];
    if (kind !== 'folder' || !from) continue;
    await makePrivateFolder(to);
    for (const file of ETCD_FILES) await writePrivateFile(join(to, file), await bytesOf(join(from, file)));
    names.push(variable);
  }
  return names;
}

/** Only what the nodes get, so a key that shares a certificate's file stays behind. Returns the names of the copies. */
export async function copyNodeFiles(inputs: string, answers: Answers): Promise<string[]> {
  const files = nodeFilesOf(answers);
  for (const file of files) {
    await makePrivateFolder(inputs);
    await writePrivateFile(join(inputs, file.field), (await readNodeFile(file)).join(''));
  }
  return files.map(({ field }) => field);
}

/** Saves the secrets and the files, in place of all that was kept before. `passphrase` is the keychain's so far. */
export async function keepInputs(
  store: StateFolder,
  answers: Answers,
  storage: SecretStorage,
  passphrase?: string,
): Promise<Pick<Saved, 'files' | 'passphrase'>> {
  const inputs = join(store.folder, INPUTS);
  const files = await readInputFiles(answers);
  const template = files[TEMPLATE]?.toString();
  // As `clusterctl generate` writes it, a template has the credentials in its text. Its questions can be read without.
  const masked = template && (await accountRedactor(answers))(template).replaceAll(MASK, 'masked');
  if (masked === template || storage === 'file') delete files[TEMPLATE];
  await makePrivateFolder(inputs);
  const kept = [TEMPLATE, ...(await copyFolders(inputs, answers)), ...(await copyNodeFiles(inputs, answers))];
  const saved = await saveSecrets(store, answers, storage, { files, passphrase });
  const copy = TEMPLATE in files ? masked : template;
  if (copy) await writePrivateFile(join(inputs, TEMPLATE), copy);
  for (const name of await namesIn(inputs)) if (!kept.includes(name)) await removeWhole(join(inputs, name));
  return { files, passphrase: saved };
}

/** Before a cluster that asks each time loses its plain copies: `copied` must hold nothing that only they have. */
export async function refuseLosingCopies(recorded: Answers, copied: Answers): Promise<void> {
  await refuseExposingTemplate(copied);
  const own = await readKeyFiles(recorded);
  for (const [variable, bytes] of Object.entries(await readKeyFiles(copied))) {
    if (own[variable]?.equals(bytes)) continue;
    throw new InputError('unusable-file', `${recorded.variables[variable]} has changed or gone, so its copy is kept.`, {
      remedy: `Name a key file with \`slipway cluster credentials ${recorded.name} --set ${variable}=FILE\`.`,
    });
  }
}

/** The answers with the paths of the files of those names in `folder`. */
function withPaths(folder: string, names: readonly string[], answers: Answers): Answers {
  const copied = names.filter((name) => Object.hasOwn(answers.variables, name));
  return {
    ...withNodeFiles(answers, ({ path, field }) => (names.includes(field) ? join(folder, field) : path)),
    ...(answers.template && names.includes(TEMPLATE) && { template: join(folder, TEMPLATE) }),
    variables: { ...answers.variables, ...Object.fromEntries(copied.map((name) => [name, join(folder, name)])) },
  };
}

export async function withCopies(folder: string, answers: Answers): Promise<Answers> {
  return withPaths(folder, await namesIn(folder), answers);
}

const openedFolder = async ({ name }: StateFolder): Promise<string> => join(await runtimeFolder(), name, INPUTS);

/** As `withCopies`, and the files that are kept with the secrets are written out until `removeOpenedFiles`. */
export async function withAllCopies(
  store: StateFolder,
  answers: Answers,
  { files, locked = [], why }: Pick<Saved, 'files'> & Partial<Saved>,
): Promise<Answers> {
  if (locked.includes(TEMPLATE)) {
    throw new SlipwayError('no-keychain', `The template of "${store.name}" is kept with its secrets. ${why}`, {
      remedy: 'Unlock the keychain and try again. If its entry is lost, restore a backup. Nothing was changed.',
    });
  }
  const folder = await openedFolder(store);
  for (const [name, bytes] of Object.entries(files)) {
    await makePrivateFolder(folder);
    await writePrivateFile(join(folder, name), bytes);
  }
  return withPaths(folder, Object.keys(files), await withCopies(join(store.folder, INPUTS), answers));
}

export async function removeOpenedFiles(store: StateFolder): Promise<void> {
  await removeWhole(await openedFolder(store));
}
