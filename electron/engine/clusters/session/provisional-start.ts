import { statfs } from 'node:fs/promises';
import { DISK_FULL, SlipwayError } from '../../../../shared/common/errors.ts';
import { isRoot } from '../../../../shared/node/os/index.ts';
import type { Host, HostStatus } from '../../platforms/platform.ts';
import { Latest } from '../../../../shared/node/async/latest.ts';
import type { StepContext } from '../../runs/run.ts';
import { homeFolder } from '../../paths/folders.ts';
import { observe } from '../../../../shared/node/async/observe.ts';

const LEAST_FREE_BYTES = 1024 * 1024;

/** A host reports its failures in a file, which it cannot write when the disk is full. */
async function refuseFullDisk(): Promise<void> {
  const { blocks, bfree, bavail, bsize } = await statfs(homeFolder());
  // Root may use the reserve, and some filesystems give no size.
  if (blocks === 0 || (isRoot() ? bfree : bavail) * bsize >= LEAST_FREE_BYTES) return;
  throw new SlipwayError(DISK_FULL.code, `The disk that holds ${homeFolder()} is full.`, DISK_FULL);
}

/** A start of a host that is undone when the run ends, unless `commit` was called. */
export class ProvisionalStart {
  readonly #host: Host;
  readonly #context: StepContext;
  readonly #status = new Latest<HostStatus>();
  readonly #refresh: () => void;
  #committed = false;

  /** The cluster must be stopped, with no failure on record. From here on, its failure fails the run. */
  constructor(host: Host, context: StepContext) {
    this.#host = host;
    this.#context = context;
    context.resources.defer(async () => {
      if (this.#committed) return;
      await host.stop();
      for (const process of this.#status.value?.processes ?? []) {
        if (process.state !== 'failed')
          context.health({ name: process.name, restarts: process.restarts, state: 'stopped' });
      }
    });
    const observation = {
      folders: (): string[] => host.statusFolders,
      async read(): Promise<HostStatus> {
        await refuseFullDisk().catch(context.fail);
        return host.status();
      },
    };
    this.#refresh = observe(observation, (status) => this.#onStatus(status), context.signal);
  }

  async launch(): Promise<void> {
    this.#context.waitingFor('the cluster’s programs to be verified');
    await this.#host.launch(this.#context.signal);
    this.#refresh();
  }

  until(phase: 'answering' | 'ready'): Promise<void> {
    const { signal, waitingFor } = this.#context;
    return this.#status.until(
      (status) => status.phase === phase || status.phase === 'ready',
      (status) => waitingFor(status.waitingFor ?? 'the cluster to be launched'),
      signal,
    );
  }

  /** From now on the cluster is the user's, and outlives this process. */
  async commit(): Promise<void> {
    await this.#host.keep();
    this.#committed = true;
  }

  #onStatus(status: HostStatus): void {
    status.processes.forEach(this.#context.health);
    if (status.failure)
      this.#context.fail(new SlipwayError(status.failure.code, status.failure.message, status.failure));
    this.#status.set(status);
  }
}
