// A cluster's secrets between its runs.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Answers, SecretStorage } from '../../../shared/common/answers.ts';
import { InputError, messageOf, SlipwayError } from '../../../shared/common/errors.ts';
import { withoutEmpty } from '../../../shared/common/maps.ts';
import { isAsked, type Question } from '../../../shared/common/platforms.ts';
import { VARIABLE_PREFIX } from '../answers/draft.ts';
import { questionsFor } from '../answers/questions.ts';
import { secretsOf } from '../answers/secrets.ts';
import { secretsInEnvironment } from '../answers/environment.ts';
import { platformNamed } from '../platforms/index.ts';
import { accountId, SECRETS_FILE } from './accounts.ts';
import { type Contents, openVault, readVault, removeVault, type Secrets, writeVault } from './vault.ts';

export interface StateFolder {
  name: string;
  folder: string;
}

export interface SecretSources {
  /** What the user has just typed. It wins over what is stored, and an empty one takes that secret away. */
  given?: Secrets;
  ask?: (question: Question) => Promise<string>;
  environment?: NodeJS.ProcessEnv;
  /** The saved secrets, if they are open already. A locked keychain would ask the user again. */
  saved?: Saved;
}

/** Replaces whatever was saved before. Returns the passphrase that the keychain now holds for etcd's key. */
export async function saveSecrets(
  store: StateFolder,
  answers: Answers,
  storage: SecretStorage,
  kept: Partial<Pick<Contents, 'files' | 'passphrase'>> = {},
): Promise<string | undefined> {
  const { files = {} } = kept;
  const secrets = await secretsOf(answers);
  // A template can put a profile's key into etcd.
  const hasCredentials = Object.keys({ ...secrets, ...files }).length > 0 || answers.template !== undefined;
  const passphrase =
    storage === 'keychain' && hasCredentials ? (kept.passphrase ?? randomBytes(32).toString('hex')) : undefined;
  const content = { secrets, files, passphrase, account: accountId(answers), label: `cluster ${store.name}` };
  await writeVault(join(store.folder, SECRETS_FILE), content, storage);
  return passphrase;
}

export function forgetSecrets(store: StateFolder): Promise<void> {
  return removeVault(join(store.folder, SECRETS_FILE));
}

export interface Saved extends Contents {
  /** The secrets that a run needs, if that is known. */
  needed?: string[];
  /** A sentence for when some are not there. */
  why: string;
  /** The files that are kept but out of reach. */
  locked: string[];
  /** The vault opened, and is in format 1. */
  needsMigration: boolean;
}

/** Secrets that cannot be read, as in a locked keychain, are left out, and `why` says so. */
export async function savedSecrets(store: StateFolder): Promise<Saved> {
  let saved: Saved = { secrets: {}, files: {}, why: 'None are saved.', locked: [], needsMigration: false };
  try {
    const vault = await readVault(join(store.folder, SECRETS_FILE));
    if (!vault) return saved;
    saved = { ...saved, needed: vault.variables, locked: vault.files ?? [] };
    const why = 'Slipway asks each time for this cluster.';
    return { ...saved, ...(await openVault(vault)), why, locked: [], needsMigration: !vault.files };
  } catch (error) {
    if (error instanceof SlipwayError && error.code === 'state-too-new') throw error;
    return { ...saved, why: messageOf(error) };
  }
}

/** Saved secrets win over the environment: a shell that is set up for another account must not redirect a delete. */
export async function loadSecrets(
  store: StateFolder,
  { answers }: { answers: Answers },
  { given = {}, ask, environment = process.env, saved: opened }: SecretSources = {},
): Promise<Answers> {
  const platform = platformNamed(answers.platform);
  if (!platform.account) return answers;
  const questions = await questionsFor(answers).catch(() => platform.info.questions);
  const { needed, secrets: saved, why } = opened ?? (await savedSecrets(store));
  const asked = questions.filter((one) => isAsked(one, questions, answers.variables));
  const required = asked.filter(({ secret, required }) => secret && required);
  // A key file of which no copy is kept, and which has moved.
  const gone = asked.filter(({ kind, variable }) => {
    const path = answers.variables[variable];
    return kind === 'file' && path && !existsSync(path);
  });
  const namesOf = (some: Question[]): string[] => some.map(({ variable }) => variable);
  const secrets = { ...saved, ...given };
  const missing: Question[] = [];
  const lacking = [...(needed ?? namesOf(required)), ...namesOf(gone)].filter((name) => !(name in secrets));
  const exported =
    lacking.length > 0 ? await secretsInEnvironment(platform, answers.variables, lacking, environment) : {};
  for (const variable of lacking) {
    const unknown = { variable, label: variable, help: '', placeholder: '', advanced: false, secret: true };
    const question = questions.find((one) => one.variable === variable) ?? unknown;
    const value = exported[variable] ?? (await ask?.(question));
    if (value) secrets[variable] = value;
    else missing.push(question);
  }
  if (missing.length > 0) {
    const names = namesOf(missing).join(', ');
    throw new InputError('secrets-needed', `"${store.name}" needs ${names}. ${why}`, {
      remedy: `Export ${names}, or run the command on a terminal, where it asks. Nothing was changed.`,
      problems: missing.map(({ variable, label }) => ({
        field: VARIABLE_PREFIX + variable,
        message: `${label} is required.`,
      })),
    });
  }
  return { ...answers, variables: { ...answers.variables, ...withoutEmpty(secrets) } };
}
