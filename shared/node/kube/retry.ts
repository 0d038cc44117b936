import pRetry from 'p-retry';
import { hasStatus } from './client.ts';

/** The server, or a webhook behind it, is starting, restarting or busy. */
export const isTransient = (error: unknown): boolean => hasStatus(error, 0, 429, 500, 502, 503, 504);

/** Repeats an idempotent request for as long as it fails with a transient error. */
export function retryTransient<Value>(
  attempt: () => Promise<Value>,
  signal: AbortSignal,
  onRetry?: (error: unknown) => void,
): Promise<Value> {
  const shouldRetry = ({ error }: { error: Error }): boolean => {
    if (isTransient(error)) onRetry?.(error);
    return isTransient(error);
  };
  return pRetry(attempt, { retries: Infinity, minTimeout: 50, maxTimeout: 2000, shouldRetry, signal });
}
