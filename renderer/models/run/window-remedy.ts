import type { Failure } from '../../../shared/common/errors.ts';
import type { Operation } from '../../../shared/common/requests.ts';

/** The engine answers a failed hook with commands. The window has buttons for those, so it names them instead. */
export function withWindowRemedy(failure: Failure, operation: Operation): Failure {
  if (failure.code !== 'hook-failed') return failure;
  if (operation === 'remove-app')
    return { ...failure, remedy: 'Open the model and remove it again with Force, which passes over hooks that fail.' };
  if (operation === 'unrelate')
    return {
      ...failure,
      remedy: 'Open the model. Resolve runs the hook again or skips it, and Unrelate with Force does not wait for it.',
    };
  if (failure.remedy.includes('--trust'))
    return {
      ...failure,
      remedy: 'If you trust this charm with the whole cluster, open the model and say so in Configure.',
    };
  return {
    ...failure,
    remedy: 'Open the model. Configure or Refresh can remove the cause, and Resolve runs the hook again or skips it.',
  };
}
