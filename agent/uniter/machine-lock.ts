import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:net';
import { Semaphore } from '../../shared/node/async/semaphore.ts';
import { pollUntil } from '../../shared/node/async/wait.ts';
import { codeOf } from '../../shared/common/errors.ts';

const RETRY_MS = 250;

/**
 * One hook or command at a time, across processes. The lock is an abstract socket, which the kernel frees
 * however its holder ends. Within a process, callers take turns in order and do not poll.
 */
export class MachineLock {
  readonly #address: string;
  readonly #queue = new Semaphore(1);

  constructor(dataDir: string) {
    this.#address = `\0machine-lock-${createHash('sha256').update(dataDir).digest('hex')}`;
  }

  holding<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    return this.#queue.run(async () => {
      await using _socket = await pollUntil(() => this.#bind(), signal, RETRY_MS);
      return await work();
    }, signal);
  }

  async #bind(): Promise<Server | undefined> {
    const server = createServer((connection) => connection.destroy());
    try {
      await once(server.listen(this.#address), 'listening');
      return server;
    } catch (error) {
      if (codeOf(error) === 'EADDRINUSE') return undefined;
      throw error;
    }
  }
}
