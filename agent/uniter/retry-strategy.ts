import { backoff } from '../../shared/node/async/wait.ts';
import { jittered } from '../engine/clock.ts';

export interface RetryStrategy {
  enabled: boolean;
  firstMs: number;
  longestMs: number;
}

export function retryStrategy(enabled: boolean): RetryStrategy {
  return { enabled, firstMs: 5000, longestMs: 5 * 60_000 };
}

/** How long to wait after a hook has failed `count` times in a row. */
export function retryDelay({ enabled, firstMs, longestMs }: RetryStrategy, count: number): number {
  if (!enabled) return Infinity;
  return Math.min(jittered(backoff({ firstMs, longestMs }, count), 0.1), longestMs);
}
