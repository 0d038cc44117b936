// A cluster's secrets between its runs.
import { join } from 'node:path';
import type { Answers, SecretStorage } from '../../shared/answers.ts';
import { InputError, messageOf, SlipwayError } from '../../shared/errors.ts';
import { isAsked, type Question } from '../../shared/platforms.ts';
import { VARIABLE_PREFIX } from '../answers/draft.ts';
import { fromEnvironment } from '../answers/environment.ts';
import { questionsFor } from '../answers/questions.ts';
import { secretsOf } from '../answers/secrets.ts';
import { platformNamed } from '../platforms/index.ts';
import type { Platform } from '../platforms/platform.ts';
import { accountId, SECRETS_FILE } from './accounts.ts';
import { openVault, readVault, removeVault, type Secrets, writeVault } from './vault.ts';

export { forgetAccount, rememberAccount, SECRETS_FILE } from './accounts.ts';
export { secretStorageStatus } from './keychain.ts';

interface StateFolder {
  name: string;
  folder: string;
}

export interface SecretSources {
  /** What the user has just typed. It wins over what is stored, and an empty one takes that secret away. */
  given?: Secrets;
  ask?: (question: Question) => Promise<string>;
  environment?: NodeJS.ProcessEnv;
}

/** Replaces whatever was saved before. */
export async function saveSecrets(store: StateFolder, answers: Answers, storage: SecretStorage): Promise<void> {
  const content = { secrets: await secretsOf(answers), account: accountId(answers), label: `cluster ${store.name}` };
  await writeVault(join(store.folder, SECRETS_FILE), content, storage);
}

export function forgetSecrets(store: StateFolder): Promise<void> {
  return removeVault(join(store.folder, SECRETS_FILE));
}

/** `why` is a sentence for when some are not there. */
async function savedSecrets(
  store: StateFolder,
  questions: Question[],
  answers: Answers,
): Promise<{ needed: string[]; saved: Secrets; why: string }> {
  let needed = questions
    .filter((one) => one.secret && one.required && isAsked(one, questions, answers.variables))
    .map(({ variable }) => variable);
  try {
    const vault = await readVault(join(store.folder, SECRETS_FILE));
    if (!vault) return { needed, saved: {}, why: 'None are saved.' };
    needed = vault.variables;
    return { needed, saved: await openVault(vault), why: 'Slipway asks each time for this cluster.' };
  } catch (error) {
    if (error instanceof SlipwayError && error.code === 'state-too-new') throw error;
    return { needed, saved: {}, why: messageOf(error) };
  }
}

async function exportedFor(
  platform: Platform,
  answers: Answers,
  variables: string[],
  environment: NodeJS.ProcessEnv,
): Promise<Secrets> {
  const named: Secrets = {};
  for (const variable of variables) {
    const found = fromEnvironment(variable, platform, environment);
    if (found) named[variable] = found.text;
  }
  return { ...(await platform.cloud?.discover?.({ ...answers.variables, ...named }, environment)), ...named };
}

/** What is saved wins over the environment: a shell that is set up for another account must not redirect a delete. */
export async function loadSecrets(
  store: StateFolder,
  { answers }: { answers: Answers },
  { given = {}, ask, environment = process.env }: SecretSources = {},
): Promise<Answers> {
  const platform = platformNamed(answers.platform);
  if (!platform.cloud) return answers;
  const questions = await questionsFor(answers).catch(() => platform.info.questions);
  const { needed, saved, why } = await savedSecrets(store, questions, answers);
  const secrets = { ...saved, ...given };
  const missing: Question[] = [];
  const lacking = needed.filter((name) => !(name in secrets));
  const exported = lacking.length > 0 ? await exportedFor(platform, answers, lacking, environment) : {};
  for (const variable of lacking) {
    const unknown = { variable, label: variable, help: '', placeholder: '', advanced: false, secret: true };
    const question = questions.find((one) => one.variable === variable) ?? unknown;
    const value = exported[variable] ?? (await ask?.(question));
    if (value) secrets[variable] = value;
    else missing.push(question);
  }
  if (missing.length > 0) {
    const names = missing.map(({ variable }) => variable).join(', ');
    throw new InputError('secrets-needed', `"${store.name}" needs ${names}. ${why}`, {
      remedy: `Export ${names}, or run the command on a terminal, where it asks. Nothing was changed.`,
      problems: missing.map(({ variable, label }) => ({
        field: VARIABLE_PREFIX + variable,
        message: `${label} is required.`,
      })),
    });
  }
  const kept = Object.entries(secrets).filter(([, value]) => value !== '');
  return { ...answers, variables: { ...answers.variables, ...Object.fromEntries(kept) } };
}
