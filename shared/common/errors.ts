import type { FieldProblem } from './answers.ts';
import type { ErrorCode } from './error-codes.ts';

/** A failure as plain data, so that it survives a file, a JSON line and Electron's IPC. */
export interface Failure {
  code: ErrorCode;
  message: string;
  remedy: string;
  /** The title of the step that failed. */
  step?: string;
  /** The last lines of the process concerned. */
  logTail?: string[];
  /** The answers that were refused. Nothing was changed. */
  problems?: FieldProblem[];
}

export type ErrorDetails = Pick<Failure, 'remedy' | 'logTail' | 'problems'> & { cause?: unknown };

/** Something went wrong that we can name and suggest a way out of. */
export class SlipwayError extends Error {
  readonly code: ErrorCode;
  readonly remedy: string;
  readonly logTail: string[] | undefined;
  readonly problems: FieldProblem[] | undefined;

  constructor(code: ErrorCode, message: string, details: ErrorDetails) {
    super(message, { cause: details.cause });
    this.code = code;
    this.remedy = details.remedy;
    this.logTail = details.logTail;
    this.problems = details.problems;
  }
}

/** The request itself is wrong, and nothing was changed. The command line exits 2. */
export class InputError extends SlipwayError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  const code = typeof error === 'object' && error !== null && 'code' in error ? error.code : undefined;
  return typeof code === 'string' ? code : undefined;
}

export const DISK_FULL = {
  code: 'disk-full',
  remedy: 'Free some disk space, then try again. `slipway cluster delete NAME --force` needs none for a local cluster.',
} as const;

const SYSTEM_ERRORS: Record<string, Pick<Failure, 'code' | 'remedy'>> = {
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EACCES: { code: 'permission-denied', remedy: 'Check who owns that path and its permissions, then try again.' },
  EROFS: { code: 'read-only', remedy: 'Point SLIPWAY_HOME and SLIPWAY_CACHE at writable folders, then try again.' },
};

export function toFailure(error: unknown): Failure {
  // When clean-up fails after a failure, the user needs the first failure.
  if (error instanceof Error && 'suppressed' in error) return toFailure(error.suppressed);
  if (error instanceof SlipwayError) {
    const { code, message, remedy, logTail, problems } = error;
    return { code, message, remedy, ...(logTail?.length ? { logTail } : {}), ...(problems && { problems }) };
  }
  return {
    code: 'unexpected',
    message: messageOf(error),
    remedy: 'Try again. If it happens again, report it together with the logs.',
    ...SYSTEM_ERRORS[codeOf(error) ?? ''],
  };
}

/** Throws one error that lists every problem at its place. */
export function refuseProblems(
  problems: readonly FieldProblem[],
  placeOf = (field: string): string => field,
  remedy = 'Correct that and try again.',
): void {
  if (problems.length === 0) return;
  const lines = problems.map(({ field, message }) => `${placeOf(field)}: ${message}`);
  throw new InputError('invalid-answers', lines.join('\n'), {
    remedy: `${remedy} Nothing was changed.`,
    problems: [...problems],
  });
}
