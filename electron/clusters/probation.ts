import { SlipwayError } from '../../shared/errors.ts';
import type { HostedCluster, HostedStatus } from '../platforms/platform.ts';
import { Latest } from '../process/latest.ts';
import type { StepContext } from '../runs/run.ts';
import { observe } from '../storage/observe.ts';

/** A cluster coming up on this machine, which stops with the run unless it gets as far as `handOver`. */
export class Probation {
  readonly #hosted: HostedCluster;
  readonly #context: StepContext;
  readonly #status = new Latest<HostedStatus>();
  readonly #lookAgain: () => void;
  #kept = false;

  /** The cluster must be stopped, with no failure on record. From here on, its failure fails the run. */
  constructor(hosted: HostedCluster, context: StepContext) {
    this.#hosted = hosted;
    this.#context = context;
    context.resources.defer(async () => {
      if (this.#kept) return;
      await hosted.stop();
      for (const process of this.#status.value?.processes ?? []) {
        if (process.state !== 'failed')
          context.health({ name: process.name, restarts: process.restarts, state: 'stopped' });
      }
    });
    const observation = {
      folders: (): string[] => hosted.statusFolders,
      read: (): Promise<HostedStatus> => hosted.status(),
    };
    this.#lookAgain = observe(observation, (status) => this.#see(status), context.signal);
  }

  async launch(): Promise<void> {
    this.#context.waitingFor('the cluster’s programs to be verified');
    await this.#hosted.launch(this.#context.signal);
    this.#lookAgain();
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
  async handOver(): Promise<void> {
    await this.#hosted.keep();
    this.#kept = true;
  }

  #see(status: HostedStatus): void {
    status.processes.forEach(this.#context.health);
    if (status.failure)
      this.#context.fail(new SlipwayError(status.failure.code, status.failure.message, status.failure));
    this.#status.set(status);
  }
}
