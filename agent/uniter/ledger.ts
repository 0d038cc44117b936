import { isOwner } from '../secrets/secret.ts';
import type { UnitHost } from './host.ts';
import { newUnitState, type UnitState } from './unit-state.ts';

/** A unit's saved state, and the one way to change it. Callers hold the machine lock. */
export class Ledger {
  readonly #host: UnitHost;
  #state: UnitState;

  static async open(host: UnitHost, signal: AbortSignal): Promise<Ledger> {
    const { application } = host.view();
    const state = (await host.state.load(signal)) ?? newUnitState(application.resolutions[host.unit]?.id ?? '');
    const ledger = new Ledger(host, state);
    if (state.effects) await host.machineLock.holding(() => ledger.#deliver(signal), signal);
    ledger.#showPorts();
    return ledger;
  }

  private constructor(host: UnitHost, state: UnitState) {
    this.#host = host;
    this.#state = state;
  }

  get state(): UnitState {
    return this.#state;
  }

  /** The first write commits. If the process dies after it, the next process delivers the effects. */
  async commit(state: UnitState, signal: AbortSignal): Promise<void> {
    await this.#deliver(signal);
    await this.#save(state, signal);
    this.#showPorts();
    await this.#deliver(signal);
  }

  /** Removes every trace of the unit, its state last, so that an interrupted removal is taken up again. */
  async close(signal: AbortSignal): Promise<void> {
    const { unit, secrets, relations, lease, state } = this.#host;
    for (const { id } of this.#state.data.relations) await relations.apply({ leave: id, unit }, signal);
    for (const secret of await secrets.list(signal)) {
      if (isOwner(secret, { unit, application: '', isLeader: false }))
        await secrets.apply({ remove: secret.id }, signal);
      else if (unit in secret.consumers) await secrets.apply({ track: secret.id, unit }, signal);
    }
    await lease.release(unit, signal);
    await state.delete(signal);
  }

  async #save(state: UnitState, signal: AbortSignal): Promise<void> {
    await this.#host.state.save(state, signal);
    this.#state = state;
  }

  async #deliver(signal: AbortSignal): Promise<void> {
    const { secrets, relations, podSpecs, tasks } = this.#host;
    const { effects } = this.#state;
    if (!effects) return;
    for (const change of effects.secrets) await secrets.apply(change, signal);
    // Relations go after the secrets, so that a secret can be read by the time that its id arrives.
    for (const change of effects.relations ?? []) await relations.apply(change, signal);
    if (effects.podSpec) await podSpecs?.commit(effects.podSpec, signal);
    if (effects.task) await tasks.update(effects.task.id, effects.task, signal);
    await this.#save({ ...this.#state, effects: undefined }, signal);
  }

  #showPorts(): void {
    const { statuses, unit } = this.#host;
    statuses.setUnit(unit, { ports: this.#state.data.ports.map(({ range }) => range) });
  }
}
