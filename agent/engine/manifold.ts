// The workers that the dependency engine runs, and the errors that it treats specially.
import { untilAborted } from './scope.ts';

export interface Worker {
  /** Settles when the worker has stopped. */
  done: Promise<void>;
  /** What the worker's dependents get. */
  output?: unknown;
}

/** The outputs of a worker's declared inputs, valid only while it is starting. */
export interface Inputs {
  get: <Output>(name: string) => Output;
}

export interface Manifold {
  name: string;
  inputs: readonly string[];
  /** The worker stops when `signal` aborts. */
  start: (inputs: Inputs, signal: AbortSignal) => Worker | Promise<Worker>;
  /** Maps the worker's error before the engine sees it. */
  filter?: (error: unknown) => unknown;
}

/** Stay stopped until an input changes. */
export class MissingInput extends Error {}

/** Start again at once. */
export class Bounce extends Error {}

/** Forget this worker. */
export class Uninstall extends Error {}

/** A worker that only offers a value. */
export function valueManifold(name: string, output: unknown): Manifold {
  return { name, inputs: [], start: (_, signal) => ({ output, done: untilAborted(signal) }) };
}
