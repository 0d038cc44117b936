// Copies of the files that a cluster's answers name, so that it can be deleted when they have changed or gone.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Answers } from '../../../shared/answers.ts';
import { questionsFor } from '../../answers/questions.ts';
import { ETCD_FILES } from '../../platforms/kubeadm/questions.ts';
import { makePrivateFolder, namesIn, writePrivateFile } from '../../storage/files.ts';
import { readStart, unusableFile } from '../../storage/user-files.ts';
import { templateText } from '../../templates/read.ts';

const TEMPLATE = 'template.yaml';
const MAX_BYTES = 16 * 1024 * 1024;

async function copy(from: string, to: string): Promise<void> {
  const bytes = await readStart(from, MAX_BYTES + 1);
  if (bytes.length > MAX_BYTES) throw unusableFile(from, `it is over ${MAX_BYTES / 1024 ** 2} MiB`);
  await writeFileAtomic(to, bytes, { mode: 0o600 });
}

/** Each copy is named after its variable. */
export async function copyInputs(folder: string, answers: Answers): Promise<void> {
  await makePrivateFolder(folder);
  const template = join(folder, TEMPLATE);
  if (answers.template && answers.template !== template)
    await writePrivateFile(template, await templateText(answers.template));
  for (const { variable, kind } of await questionsFor(answers)) {
    const [from, to] = [answers.variables[variable], join(folder, variable)];
    if (!from || from === to) continue;
    if (kind === 'file') await copy(from, to);
    if (kind !== 'folder') continue;
    // The only answer that is a folder is an external etcd's.
    await makePrivateFolder(to);
    for (const file of ETCD_FILES) await copy(join(from, file), join(to, file));
  }
}

/** A key file that the cluster no longer signs in with must not stay behind, nor travel in its backups. */
export async function removeUnusedCopies(folder: string, { variables }: Answers): Promise<void> {
  for (const name of await namesIn(folder))
    if (name !== TEMPLATE && !Object.hasOwn(variables, name)) await rm(join(folder, name), { recursive: true });
}

export async function withCopies(folder: string, answers: Answers): Promise<Answers> {
  const copied = (await namesIn(folder)).filter((name) => Object.hasOwn(answers.variables, name));
  const template = join(folder, TEMPLATE);
  return {
    ...answers,
    ...(answers.template && existsSync(template) && { template }),
    variables: { ...answers.variables, ...Object.fromEntries(copied.map((name) => [name, join(folder, name)])) },
  };
}
