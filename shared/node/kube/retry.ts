import { pause } from '../async/wait.ts';
import { hasStatus } from './client.ts';

const LONGEST_PAUSE_MS = 2000;

/** Repeats an idempotent request while the server or a webhook behind it is starting, restarting or busy. */
export async function retryTransient<Value>(
  attempt: () => Promise<Value>,
  signal: AbortSignal,
  onRetry?: (error: unknown) => void,
): Promise<Value> {
  for (let pauseMs = 50; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    try {
      return await attempt();
    } catch (error) {
      if (!hasStatus(error, 0, 429, 500, 502, 503, 504)) throw error;
      onRetry?.(error);
      await pause(pauseMs, signal);
    }
  }
}
