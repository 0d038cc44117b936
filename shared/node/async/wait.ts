import { setTimeout as sleep } from 'node:timers/promises';

/** Sleeps, or throws the signal's own reason, which says why the wait ended. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

export interface Backoff {
  firstMs: number;
  longestMs?: number;
  factor?: number;
}

/** The wait after `failures` failures in a row, for a loop that outlives a success. To repeat one call, use p-retry. */
export function backoff({ firstMs, longestMs = Infinity, factor = 2 }: Backoff, failures: number): number {
  return Math.min(firstMs * factor ** (failures - 1), longestMs);
}

/** For what cannot be watched: asks again and again until the answer is truthy. */
export async function pollUntil<Value>(
  ask: () => Promise<Value | undefined | false> | Value | undefined | false,
  signal: AbortSignal,
  intervalMs = 40,
): Promise<Value> {
  for (;;) {
    signal.throwIfAborted();
    const answer = await ask();
    if (answer) return answer;
    await pause(intervalMs, signal);
  }
}

/** Gives up on `work` with the signal's reason; the work itself carries on. */
export async function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  const aborted = Promise.withResolvers<never>();
  const abort = (): void => aborted.reject(signal.reason);
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  try {
    return await Promise.race([work, aborted.promise]);
  } finally {
    signal.removeEventListener('abort', abort);
  }
}

export type Watch<Value> = (listener: (value: Value) => void, signal: AbortSignal) => void;

/** Runs a watch until `pick` returns something truthy or throws. */
export async function watchUntil<Value, Result>(
  watch: Watch<Value>,
  pick: (value: Value) => Result | undefined | false,
  signal: AbortSignal,
): Promise<Result> {
  const found = Promise.withResolvers<Result>();
  const finished = new AbortController();
  watch((value) => {
    try {
      const result = pick(value);
      if (result) found.resolve(result);
    } catch (error) {
      found.reject(error);
    }
  }, finished.signal);
  try {
    return await unlessAborted(found.promise, signal);
  } finally {
    finished.abort();
  }
}

export type Task<Result> = (signal: AbortSignal) => Promise<Result>;

/** Like `Promise.all`, but a failure stops the other tasks and waits for them, so nothing starts after clean-up. */
export async function together<Results extends readonly unknown[]>(
  tasks: readonly [...{ [Index in keyof Results]: Task<Results[Index]> }],
  signal: AbortSignal,
): Promise<Results> {
  const failed = new AbortController();
  const either = AbortSignal.any([signal, failed.signal]);
  const results = await Promise.all(tasks.map((task) => task(either).catch((error: unknown) => failed.abort(error))));
  failed.signal.throwIfAborted();
  return results as unknown as Results;
}
