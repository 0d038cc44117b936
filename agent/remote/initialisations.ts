import { messageOf } from '../../shared/common/errors.ts';
import { backoff, pause } from '../../shared/node/async/wait.ts';
import type { UnitPod } from './container-starts.ts';
import { initialiseUnit, type Initialiser } from './initialise-unit.ts';

const BACKOFF = { firstMs: 3000, longestMs: 60_000 };

interface Job {
  cancel: AbortController;
  /** Container starts during a pass collapse into one more pass. */
  isDue: boolean;
}

/** One initialisation at a time for each pod, retried until it succeeds or the pod goes. */
export class Initialisations {
  readonly #options: Initialiser;
  readonly #signal: AbortSignal;
  readonly #jobs = new Map<string | undefined, Job>();

  constructor(options: Initialiser, signal: AbortSignal) {
    this.#options = options;
    this.#signal = signal;
  }

  request(target: UnitPod): void {
    const { uid } = target.pod.metadata;
    const running = this.#jobs.get(uid);
    if (running) {
      running.isDue = true;
      return;
    }
    const job = { cancel: new AbortController(), isDue: true };
    this.#jobs.set(uid, job);
    void this.#work(target, job);
  }

  keepOnly(pods: readonly UnitPod[]): void {
    const live = new Set(pods.map(({ pod }) => pod.metadata.uid));
    for (const [uid, { cancel }] of this.#jobs) if (!live.has(uid)) cancel.abort(new Error('the pod has gone'));
  }

  async #work(target: UnitPod, job: Job): Promise<void> {
    const signal = AbortSignal.any([this.#signal, job.cancel.signal]);
    for (let failures = 0; job.isDue && !signal.aborted;) {
      job.isDue = false;
      try {
        await initialiseUnit(this.#options, target, signal);
      } catch (error) {
        if (signal.aborted) break;
        const { unit, pod } = target;
        this.#options.log('error', `Cannot initialise ${unit} in pod ${pod.metadata.name}: ${messageOf(error)}`);
        job.isDue = true;
        await pause(backoff(BACKOFF, ++failures), signal).catch(() => undefined);
      }
    }
    this.#jobs.delete(target.pod.metadata.uid);
  }
}
