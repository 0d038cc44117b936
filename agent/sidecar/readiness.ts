// A pod is ready only once its charm has started, so a refresh replaces one unit at a time and a broken one stops it.
import { createServer } from 'node:net';
import { AGENT_READY_PORT } from '../../shared/node/juju/sidecar-pod.ts';
import { Bell } from '../engine/bell.ts';
import type { Clock } from '../engine/clock.ts';
import { Scope } from '../engine/scope.ts';
import type { Store } from '../uniter/host.ts';
import type { UnitState } from '../uniter/unit-state.ts';
import type { PodIdentity } from './pod-identity.ts';

/** `pebble-ready` starts the workload, but may itself wait to reach it through the Service. */
const PEBBLE_READY_WAIT_MS = 10_000;

/** Holds the port of the pod's probe open while the unit's saved state says that it runs. */
export class Readiness {
  readonly #pod: PodIdentity;
  readonly #clock: Clock;
  readonly #changes = new Bell();
  #state: UnitState | undefined;

  constructor(pod: PodIdentity, clock: Clock) {
    this.#pod = pod;
    this.#clock = clock;
  }

  following(store: Store<UnitState>): Store<UnitState> {
    const note = (state: UnitState | undefined): UnitState | undefined => {
      this.#state = state;
      this.#changes.ring();
      return state;
    };
    return {
      load: (signal) => store.load(signal).then(note),
      save: (state, signal) => store.save(state, signal).then(() => void note(state)),
      delete: (signal) => store.delete(signal),
    };
  }

  /** Ends only by throwing. */
  async run(signal: AbortSignal): Promise<void> {
    const { uid, address, containers } = this.#pod;
    const hasStarted = (): boolean => this.#state?.phase === 'started' && this.#state.pod?.id === uid;
    const knowsPebbles = (): boolean => containers.every((name) => this.#state?.pod?.told[name]?.bootId);
    for (;;) {
      await this.#changes.until(hasStarted, signal);
      using open = new Scope(signal);
      await Promise.race([
        this.#changes.until(knowsPebbles, open.signal),
        this.#clock.sleep(PEBBLE_READY_WAIT_MS, open.signal),
      ]);
      createServer((socket) => socket.destroy())
        .on('error', open.abort)
        .listen({ host: address, port: AGENT_READY_PORT, signal: open.signal });
      await this.#changes.until(() => !hasStarted(), open.signal);
    }
  }
}
