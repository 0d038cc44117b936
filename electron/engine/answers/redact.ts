import { stat } from 'node:fs/promises';
import type { Answers } from '../../../shared/common/answers.ts';
import { InputError, SlipwayError, toFailure } from '../../../shared/common/errors.ts';
import type { DataObject } from '../../../shared/node/kube/objects.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import { findPlatform } from '../platforms/index.ts';
import type { Platform } from '../platforms/platform.ts';
import { unlessAborted } from '../../../shared/node/async/wait.ts';
import { readUserText } from '../../../shared/node/storage/user-files.ts';
import { innerSecrets, unfolded } from './inner-secrets.ts';
import { masker, type Redact } from './mask.ts';
import { passwordInUrl, secretsOf } from './secrets.ts';

const MAX_FILE_BYTES = 256 * 1024;
const DERIVING_LIMIT_MS = 10_000;
const KEY_LINE = /^[A-Za-z\d+/=]{16,}$/gm;

/** The key files and derived values that may hold credentials. A file that cannot be read cannot reach a log either. */
async function documentsOf({ info, account }: Platform, answers: Answers): Promise<string[]> {
  const filled = withDefaults(answers, info);
  const named = info.questions.filter(({ kind }) => kind === 'file').map(({ variable }) => filled.variables[variable]);
  const files = [...named, ...(account?.loginFiles?.(filled) ?? [])].map(async (path) =>
    path && (await stat(path)).isFile() ? [await readUserText(path, 'credentials', MAX_FILE_BYTES)] : [],
  );
  const derive = async (): Promise<string[]> =>
    Object.values((await (await account?.provider())?.derivedVariables(filled)) ?? {});
  // Azure's certificate is given to its provider in another form than the file has.
  const inSecrets = async (): Promise<string[]> =>
    ((await (await account?.provider())?.credentials(filled)) ?? []).flatMap(({ data }: DataObject) =>
      Object.values(data ?? {}),
    );
  const outcomes = await Promise.allSettled([
    ...files,
    inSecrets(),
    unlessAborted(derive(), AbortSignal.timeout(DERIVING_LIMIT_MS)),
  ]);
  return outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []));
}

function maskerOf(secrets: string[]): Redact {
  const lines = secrets.flatMap((secret) => secret.match(KEY_LINE) ?? []);
  return masker(secrets, lines);
}

/** Masks the secret answers, and the credentials in the files and profiles that the answers name. */
export async function redactor(answers: Answers): Promise<Redact> {
  const platform = findPlatform(answers.platform);
  if (!platform?.account) return (text) => text;
  const [secrets, documents] = await Promise.all([secretsOf(answers), documentsOf(platform, answers)]);
  const values = Object.values(secrets);
  const inUrls = values.flatMap((value) => passwordInUrl(value) ?? []);
  return maskerOf([...values.flatMap(unfolded), ...inUrls, ...documents.flatMap(innerSecrets)]);
}

/** The same failure, without its cause, which still holds the original words. */
export function redactError(error: unknown, redact: Redact): SlipwayError {
  const { code, message, remedy, logTail, problems } = toFailure(error);
  return new (error instanceof InputError ? InputError : SlipwayError)(code, redact(message), {
    remedy: redact(remedy),
    logTail: logTail?.map(redact),
    problems: problems?.map((problem) => ({ ...problem, message: redact(problem.message) })),
  });
}
