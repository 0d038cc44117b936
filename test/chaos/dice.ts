// Which runs there are, and every choice in them. All of it follows from the seed.
import { createHash } from 'node:crypto';

/** The operations of each series take turns. */
const SERIES = {
  local: ['create', 'delete', 'deploy', 'upgrade'],
  cloud: ['cloud create', 'cloud scale', 'cloud upgrade', 'cloud delete'],
  ssh: ['ssh create', 'ssh scale', 'ssh delete'],
} as const;
type Series = keyof typeof SERIES;
export type Operation = (typeof SERIES)[Series][number];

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
  /** Every fifth local create and delete. */
  readonly isInWindow: boolean;
  readonly title: string;
  readonly #run: number;

  constructor(run: number, series: Series) {
    const operations = SERIES[series];
    this.#run = run;
    this.operation = operations[(run - 1) % operations.length];
    this.isInWindow = ['create', 'delete'].includes(this.operation) && Math.ceil(run / operations.length) % 5 === 0;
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

function runsIn(series: Series, count: number) {
  const only = wholeNumber('SLIPWAY_CHAOS_ONLY');
  const numbers = only ? [only] : Array.from({ length: count }, (_, at) => at + 1);
  return numbers.map((run) => new Dice(run, series));
}

export function runsOf(...operations: Operation[]) {
  const runs = runsIn('local', wholeNumber('SLIPWAY_CHAOS_RUNS') ?? 100);
  return runs.filter(({ operation }) => operations.includes(operation));
}

export const cloudRuns = () => runsIn('cloud', wholeNumber('SLIPWAY_CHAOS_CLOUD_RUNS') ?? 12);

export const sshRuns = () => runsIn('ssh', wholeNumber('SLIPWAY_CHAOS_SSH_RUNS') ?? 20);
