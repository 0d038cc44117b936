import { InputError, SlipwayError, toFailure } from '../shared/common/errors.ts';

/** Runs a script's work, and turns its outcome into the exit code and, on failure, a cause and a remedy. */
export async function exitWith(work: () => Promise<number>): Promise<void> {
  try {
    process.exitCode = await work();
  } catch (error) {
    const { code, message, remedy, logTail = [] } = toFailure(error);
    const detail = code === 'unexpected' && !(error instanceof SlipwayError) ? error : message;
    console.error('\nError:', detail);
    for (const line of logTail) console.error(`  | ${line}`);
    console.error(remedy);
    process.exitCode = error instanceof InputError ? 2 : code === 'interrupted' ? 130 : 1;
  }
}
