import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pRetry, { type Options } from 'p-retry';
import { messageOf } from '../../shared/common/errors.ts';
import type { LogLevel } from '../../shared/common/logs.ts';
import { hasStatus } from '../../shared/node/kube/client.ts';
import { CopyError } from '../../shared/node/kube/pods/copy.ts';

const KILLED = 137;

const RETRY_POLICY: Options = { retries: 4, minTimeout: 2000, factor: 1, maxRetryTime: 30_000 };

export interface RetrySettings {
  log: (level: LogLevel, message: string) => void;
  retryPolicy?: Options;
}

export class ContainerNotRunning extends Error {}

export function wasKilled(error: unknown): boolean {
  return error instanceof CopyError && error.exitCode === KILLED;
}

export function isContainerGone(error: unknown): boolean {
  // The kubelet's and the runtime's messages, which come with no code.
  const said = /container not found \("|container (is )?not running|container is in CONTAINER_(EXITED|CREATED) state/;
  return error instanceof ContainerNotRunning || hasStatus(error, 404) || said.test(messageOf(error));
}

/** Repeats a part of a unit's initialisation while it fails in a way that `isRetryable` accepts. */
export function retrying(
  { log, retryPolicy = RETRY_POLICY }: RetrySettings,
  unit: string,
  attempt: () => Promise<void>,
  isRetryable: (error: unknown) => boolean,
  signal: AbortSignal,
): Promise<void> {
  const shouldRetry = ({ error }: { error: Error }): boolean => {
    if (isRetryable(error)) log('warn', `Initialising ${unit} again: ${error.message}`);
    return isRetryable(error);
  };
  return pRetry(attempt, { ...retryPolicy, shouldRetry, signal });
}

/** Fails as a killed copy does while the file wrench/exec has the line `retryable-error`. */
export async function checkFaultSwitch(dataDir: string): Promise<void> {
  const file = join(dataDir, 'wrench', 'exec');
  const lines = (await readFile(file, 'utf8').catch(() => '')).split('\n');
  if (lines.some((line) => line.trim() === 'retryable-error')) {
    throw new CopyError(KILLED, `the fault switch in ${file} is on`);
  }
}
