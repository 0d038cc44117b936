import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../shared/common/errors.ts';
import { hasStatus } from '../../shared/node/kube/client.ts';
import { CopyError } from '../../shared/node/kube/pods/copy.ts';
import { pause } from '../../shared/node/async/wait.ts';

const KILLED = 137;

export interface RetryPolicy {
  attempts: number;
  pauseMs: number;
  /** No attempt begins later than this. One that has begun may finish. */
  withinMs: number;
}

export const RETRY_POLICY: RetryPolicy = { attempts: 5, pauseMs: 2000, withinMs: 30_000 };

export class ContainerNotRunning extends Error {}

export function wasKilled(error: unknown): boolean {
  return error instanceof CopyError && error.exitCode === KILLED;
}

export function isContainerGone(error: unknown): boolean {
  // The kubelet's and the runtime's own words, which come with no code.
  const said = /container not found \("|container (is )?not running|container is in CONTAINER_(EXITED|CREATED) state/;
  return error instanceof ContainerNotRunning || hasStatus(error, 404) || said.test(messageOf(error));
}

export async function retrying<Value>(
  attempt: () => Promise<Value>,
  options: { policy: RetryPolicy; when: (error: unknown) => boolean; onRetry: (error: unknown) => void },
  signal: AbortSignal,
): Promise<Value> {
  const { attempts, pauseMs, withinMs } = options.policy;
  const deadline = performance.now() + withinMs;
  for (let made = 1; ; made++) {
    try {
      return await attempt();
    } catch (error) {
      signal.throwIfAborted();
      if (!options.when(error) || made >= attempts || performance.now() + pauseMs > deadline) throw error;
      options.onRetry(error);
      await pause(pauseMs, signal);
    }
  }
}

/** Fails as a killed copy does while the file wrench/exec has the line `retryable-error`. */
export async function checkFaultSwitch(dataDir: string): Promise<void> {
  const file = join(dataDir, 'wrench', 'exec');
  const lines = (await readFile(file, 'utf8').catch(() => '')).split('\n');
  if (lines.some((line) => line.trim() === 'retryable-error')) {
    throw new CopyError(KILLED, `the fault switch in ${file} is on`);
  }
}
