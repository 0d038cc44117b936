import type { ProcessHealth } from '../../../shared/runs.ts';
import type { Output } from '../output.ts';

/** Only trouble is worth a line. */
export function healthLine(output: Output, { name, state, detail, restarts }: ProcessHealth): string | undefined {
  if (state === 'healthy' && restarts > 0) return `    ${name} is healthy again.`;
  return detail && state !== 'failed' ? output.style('yellow', `    ${name} is ${state}. ${detail}`) : undefined;
}
