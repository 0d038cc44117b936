// Where code in a workload pod sends its hook commands: one TLS port a unit, and one token a run.
import { OPERATOR_PORT, unitNumber } from '../../shared/common/models/names.ts';
import { serveHookCommands, type HookHandler, type TlsIdentity } from './hook-protocol.ts';
import { hashOfToken, matchesHash, newToken } from './unit-tokens.ts';

const FIRST_PORT = 30_000;
/** Higher ports are the ephemeral ones that the kernel hands out. */
const LAST_PORT = 32_767;

interface Listener {
  port: Promise<number>;
  stop: AbortController;
  /** The context that each token opens, by the token's hash. */
  contexts: Map<string, string>;
}

export interface Admission extends Disposable {
  port: number;
  token: string;
}

export class HookListeners {
  readonly #endpoint: { identity: TlsIdentity; host?: string };
  readonly #handler: HookHandler;
  readonly #signal: AbortSignal;
  readonly #listeners = new Map<string, Listener>();

  constructor(endpoint: { identity: TlsIdentity; host?: string }, handler: HookHandler, signal: AbortSignal) {
    this.#endpoint = endpoint;
    this.#handler = handler;
    this.#signal = signal;
  }

  /** The token opens that one context, until it is disposed of. */
  async admit(unit: string, contextId: string): Promise<Admission> {
    const listener = this.#listeners.get(unit) ?? this.#open(unit);
    const port = await listener.port.catch((error: unknown) => {
      this.close(unit);
      throw error;
    });
    const token = newToken();
    listener.contexts.set(hashOfToken(token), contextId);
    return { port, token, [Symbol.dispose]: () => listener.contexts.delete(hashOfToken(token)) };
  }

  close(unit: string): void {
    this.#listeners.get(unit)?.stop.abort();
    this.#listeners.delete(unit);
  }

  #open(unit: string): Listener {
    const usual = FIRST_PORT + unitNumber(unit);
    const tlsPort = usual === OPERATOR_PORT || usual > LAST_PORT ? 0 : usual;
    const [stop, contexts] = [new AbortController(), new Map<string, string>()];
    const isToken = (token: string, contextId: string): boolean =>
      [...contexts].some(([hash, opens]) => matchesHash(token, hash) && opens === contextId);
    const signal = AbortSignal.any([this.#signal, stop.signal]);
    const port = serveHookCommands({ ...this.#endpoint, tlsPort, isToken }, this.#handler, signal);
    const listener = { port, stop, contexts };
    this.#listeners.set(unit, listener);
    return listener;
  }
}
