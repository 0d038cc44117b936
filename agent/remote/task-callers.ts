// The callers that wait at the agent's socket to give a task its input and take its output.
import { rm } from 'node:fs/promises';
import * as z from 'zod/mini';
import type { Stdio } from '../../shared/node/process/stdio.ts';
import { unlessAborted } from '../../shared/node/async/wait.ts';
import { listen, parseRequest, resultOf } from './conversation.ts';

const Request = z.object({ task: z.string() });

/** Disposing of it tells the caller that it has all the output. */
export interface TaskCaller extends Disposable {
  stdio: Stdio;
  /** Aborts when the caller has gone. */
  gone: AbortSignal;
}

export class TaskCallers {
  readonly #waiting = new Map<string, TaskCaller>();

  /** A file and not an abstract socket, which a sidecar pod's workloads could reach too. */
  async listen(socket: string, signal: AbortSignal): Promise<void> {
    await rm(socket, { force: true });
    await listen(
      { socket },
      async (received, { stdio, tell, signal: gone }) => {
        const { task } = parseRequest(Request, received);
        const { promise: over, resolve } = Promise.withResolvers<void>();
        this.#waiting.set(task, { stdio, gone, [Symbol.dispose]: resolve });
        try {
          await tell({ ready: true });
          await unlessAborted(over, gone);
        } finally {
          this.#waiting.delete(task);
        }
        return resultOf(0);
      },
      signal,
    );
  }

  /** A caller connects before it makes its task's record, so a task with no caller here has lost it. */
  of(task: string): TaskCaller | undefined {
    return this.#waiting.get(task);
  }
}
