// Which runs there are, and every choice in them. All of it follows from the seed.
import { createHash } from 'node:crypto';

const OPERATIONS = ['create', 'delete', 'deploy', 'upgrade'] as const;
export type Operation = (typeof OPERATIONS)[number];

function wholeNumber(variable: string) {
  const text = process.env[variable];
  if (!text) return undefined;
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new Error(`${variable} is "${text}". Give a whole number from 1 up.`);
  return Number(text);
}

const SEED = process.env.SLIPWAY_CHAOS_SEED || '1';

/** One run's choices. Each depends on nothing but the seed, the run and the question, so a run can be replayed alone. */
export class Dice {
  readonly operation: Operation;
  /** Every fifth create and delete. */
  readonly isInWindow: boolean;
  readonly title: string;
  readonly #run: number;

  constructor(run: number) {
    this.#run = run;
    this.operation = OPERATIONS[(run - 1) % OPERATIONS.length];
    this.isInWindow = ['create', 'delete'].includes(this.operation) && Math.ceil(run / OPERATIONS.length) % 5 === 0;
    this.title = `${this.operation}${this.isInWindow ? ' in the window' : ''} (SLIPWAY_CHAOS_SEED=${SEED} SLIPWAY_CHAOS_ONLY=${run})`;
  }

  /** From 0 up to, but not, 1. */
  fraction(question: string) {
    return createHash('sha256').update(`${SEED}/${this.#run}/${question}`).digest().readUInt32BE() / 2 ** 32;
  }

  pick<Choice>(question: string, choices: readonly Choice[]) {
    return choices[Math.floor(this.fraction(question) * choices.length)];
  }
}

export function runsOf(...operations: Operation[]) {
  const only = wholeNumber('SLIPWAY_CHAOS_ONLY');
  const numbers = only ? [only] : Array.from({ length: wholeNumber('SLIPWAY_CHAOS_RUNS') ?? 100 }, (_, at) => at + 1);
  return numbers.map((run) => new Dice(run)).filter(({ operation }) => operations.includes(operation));
}
