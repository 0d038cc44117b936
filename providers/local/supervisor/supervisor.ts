import { connect } from 'node:net';
import { baseEnvironment } from '../../../shared/node/process/environment.ts';
import { answersOk } from '../../../shared/node/process/probe.ts';
import { type Observer, Service } from '../../../shared/node/process/service.ts';
import type { Program } from '../../../electron/engine/platforms/local/supervisor-plan.ts';

/** Programs that stop at the same time. */
export type Tier = 'etcd' | 'apiServer' | 'managers' | 'runtime';

const GRACE_MS = 5000;
const CHECK_EVERY_MS = 5000;

function accepts(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve(true);
    }).on('error', () => resolve(false));
  });
}

/** The services of one local cluster. */
export class Supervisor {
  readonly #observer: Observer;
  readonly #onGiveUp: (error: unknown) => void;
  readonly #tiers: Record<Tier, Service[]> = { etcd: [], apiServer: [], managers: [], runtime: [] };

  constructor(observer: Observer, onGiveUp: (error: unknown) => void) {
    this.#observer = observer;
    this.#onGiveUp = onGiveUp;
  }

  start(tier: Tier, { name, health, ...command }: Program, signal: AbortSignal): Promise<void> {
    const launch = {
      ...command,
      env: { ...baseEnvironment(), ...command.env },
      isHealthy: (): Promise<boolean> =>
        'socket' in health ? accepts(health.socket) : answersOk(health.url, health.tls),
    };
    const spec = { name, prepare: (): typeof launch => launch, graceMs: GRACE_MS, checkEveryMs: CHECK_EVERY_MS };
    const service = new Service(spec, this.#observer, this.#onGiveUp);
    this.#tiers[tier].push(service);
    return service.start(signal);
  }

  async stop(tier: Tier): Promise<void> {
    await Promise.all(this.#tiers[tier].map((service) => service.stop()));
  }
}
