import { SlipwayError } from '../../shared/common/errors.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Turns Ctrl-C into an abort, so that the work stops its builders and removes what it half made. */
export async function interruptibly<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const interrupt = (): void =>
    controller.abort(
      new SlipwayError('interrupted', 'Set-up was interrupted.', {
        remedy: 'Run `npm run setup` to carry on. Finished components and compiled packages are kept.',
      }),
    );
  for (const name of STOP_SIGNALS) process.on(name, interrupt);
  try {
    const result = await work(controller.signal);
    controller.signal.throwIfAborted();
    return result;
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, interrupt);
  }
}
