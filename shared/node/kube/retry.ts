import pRetry from 'p-retry';
import { hasStatus } from './client.ts';

/** Repeats an idempotent request while the server or a webhook behind it is starting, restarting or busy. */
export function retryTransient<Value>(
  attempt: () => Promise<Value>,
  signal: AbortSignal,
  onRetry?: (error: unknown) => void,
): Promise<Value> {
  const shouldRetry = ({ error }: { error: Error }): boolean => {
    const isTransient = hasStatus(error, 0, 429, 500, 502, 503, 504);
    if (isTransient) onRetry?.(error);
    return isTransient;
  };
  return pRetry(attempt, { retries: Infinity, minTimeout: 50, maxTimeout: 2000, shouldRetry, signal });
}
