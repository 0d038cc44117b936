import { SlipwayError } from '../../common/errors.ts';
import type { LogLine } from '../../common/logs.ts';
import type { ProcessHealth } from '../../common/runs.ts';
import { Child, type Command } from './child.ts';
import { throwIfDiskFull } from './full-disk.ts';
import { levelOf } from './log-level.ts';
import { saysPortIsTaken } from './ports.ts';
import { backoff, pause, unlessAborted } from '../async/wait.ts';

export interface Launch extends Command {
  isHealthy: (pid: number) => Promise<boolean>;
}

export interface ServiceSpec {
  name: string;
  /** Called before every start. `portTaken` means that the last start lost a port to another program. */
  prepare: (portTaken: boolean, signal: AbortSignal) => Promise<Launch> | Launch;
  /** How long the program gets to stop before it is killed. */
  graceMs: number;
  /** How often its health is checked once it is up. */
  checkEveryMs?: number;
}

export interface Observer {
  log: (line: LogLine) => void;
  health: (health: ProcessHealth) => void;
}

const STARTING_CHECK_MS = 40;
const BACKOFF = { firstMs: 250 };
const MAX_DEATHS = 5;
const MAX_PORT_RETRIES = 5;
const RESTART_LIMIT_MS = 120_000;
// Counted in checks and not in seconds, so that a laptop's sleep is not taken for an outage.
const CHECKS_TO_UNHEALTHY = 2;
const CHECKS_TO_RESTART = 10;
const CHECKS_TO_FORGIVE = 30;

/** Keeps one program running and healthy, and says so when it cannot. */
export class Service {
  readonly spec: ServiceSpec;
  readonly #observer: Observer;
  readonly #onGiveUp: (error: unknown) => void;
  readonly #stopping = new AbortController();
  readonly #firstHealthy = Promise.withResolvers<void>();
  #supervising: Promise<void> | undefined;
  #wasHealthy = false;
  #restarts = 0;
  #recentDeaths = 0;

  constructor(spec: ServiceSpec, observer: Observer, onGiveUp: (error: unknown) => void) {
    this.spec = spec;
    this.#observer = observer;
    this.#onGiveUp = onGiveUp;
  }

  /** Resolves once the program is healthy. The caller stops the service whatever the outcome. */
  async start(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.#supervising ??= this.#supervise().catch((error: unknown) => {
      this.#firstHealthy.reject(error);
      if (this.#stopping.signal.aborted) return this.#report('stopped');
      this.#report('failed', { detail: error instanceof Error ? error.message : undefined });
      this.#onGiveUp(error);
    });
    await unlessAborted(this.#firstHealthy.promise, signal);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#supervising;
  }

  async #supervise(): Promise<never> {
    const { name, prepare } = this.spec;
    const { signal } = this.#stopping;
    let portRetries = 0;
    let portTaken = false;
    this.#report('starting');
    for (;;) {
      const launch = await prepare(portTaken, signal);
      signal.throwIfAborted();
      const { how, tail, everHealthy } = await this.#live(launch);
      portTaken = !everHealthy && saysPortIsTaken(tail);
      if (everHealthy) portRetries = 0;
      if (portTaken && ++portRetries <= MAX_PORT_RETRIES) {
        this.#warn(`${name} found its port taken; trying again.`);
        continue;
      }
      if (++this.#recentDeaths >= MAX_DEATHS) {
        throwIfDiskFull(name, tail);
        throw new SlipwayError(
          'process-failed',
          `${name} keeps failing: it ${how} (${MAX_DEATHS} failures in a row).`,
          {
            remedy: `The last lines of ${name} usually name the cause. Put that right, then try again.`,
            logTail: tail,
          },
        );
      }
      const backoffMs = backoff(BACKOFF, this.#recentDeaths);
      this.#restarts++;
      this.#warn(`${name} ${how}; restarting it in ${backoffMs} ms.`);
      this.#report('restarting', { detail: `It ${how}.` });
      await pause(backoffMs, signal);
    }
  }

  /** One life of the program, from its start until it dies or has to be ended. */
  async #live(launch: Launch): Promise<{ how: string; tail: string[]; everHealthy: boolean }> {
    const { name, graceMs, checkEveryMs = 2000 } = this.spec;
    const child = new Child(launch, (text) =>
      this.#observer.log({ time: Date.now(), source: name, level: levelOf(text), text }),
    );
    const { pid } = child;
    const died = new AbortController();
    void child.exited.then(() => died.abort());
    const signal = AbortSignal.any([this.#stopping.signal, died.signal]);
    const check = async (): Promise<boolean> => pid !== undefined && unlessAborted(launch.isHealthy(pid), signal);
    const life = { how: 'did not become healthy again', tail: child.tail, everHealthy: false };

    try {
      this.#report(this.#restarts > 0 ? 'restarting' : 'starting', { pid });
      // The first start is limited by whoever waits for it; nobody waits for a later one.
      const deadline = this.#wasHealthy ? performance.now() + RESTART_LIMIT_MS : Infinity;
      while (!(await check())) {
        if (performance.now() > deadline) return life;
        await pause(STARTING_CHECK_MS, signal);
      }
      life.everHealthy = this.#wasHealthy = true;
      this.#report('healthy', { pid });
      this.#firstHealthy.resolve();

      for (let passes = 0, misses = 0; misses < CHECKS_TO_RESTART;) {
        await pause(checkEveryMs, signal);
        if (await check()) {
          if (misses >= CHECKS_TO_UNHEALTHY) this.#report('healthy', { pid });
          misses = 0;
          if (++passes >= CHECKS_TO_FORGIVE) this.#recentDeaths = 0;
        } else if (++misses === CHECKS_TO_UNHEALTHY) {
          this.#report('unhealthy', { pid, detail: 'It does not pass its health check.' });
        }
      }
      return { ...life, how: 'stopped passing its health check' };
    } catch (error) {
      if (this.#stopping.signal.aborted || !died.signal.aborted) throw error;
      return { ...life, how: (await child.exited).how };
    } finally {
      await child.stop(graceMs);
    }
  }

  #report(state: ProcessHealth['state'], extra: Pick<ProcessHealth, 'pid' | 'detail'> = {}): void {
    this.#observer.health({ name: this.spec.name, state, restarts: this.#restarts, ...extra });
  }

  #warn(text: string): void {
    this.#observer.log({ time: Date.now(), source: 'slipway', level: 'warn', text });
  }
}
