export interface Measurement {
  name: string;
  value: number;
  unit: string;
  /** Its target. */
  atMost?: number;
  /** The single runs behind a median. */
  samples?: number[];
}

export function percentile(values: number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1] ?? NaN;
}

export function measured(name: string, unit: string, value: number, atMost?: number): Measurement {
  return { name, unit, value, atMost };
}

export function medianOf(name: string, unit: string, samples: number[], atMost?: number): Measurement {
  const sorted = samples.toSorted((a, b) => a - b);
  const median = (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.ceil((sorted.length - 1) / 2)]) / 2;
  return { ...measured(name, unit, median, atMost), samples };
}

export function ratioOf(ours: Measurement, baseline: Measurement, atMost: number): Measurement {
  return measured(`${ours.name}, against the baseline`, '×', ours.value / baseline.value, atMost);
}

export async function secondsFor(work: () => Promise<unknown>) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export const ROUNDS = Number(process.env.SLIPWAY_BENCH_ROUNDS ?? 5);
