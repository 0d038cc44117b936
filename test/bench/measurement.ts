export interface Measurement {
  name: string;
  value: number;
  unit: string;
  target?: { atMost: number };
  /** The single runs behind a median. */
  samples?: number[];
}

export function median(values: readonly number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.ceil((sorted.length - 1) / 2)]) / 2;
}

export function percentile(values: number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1] ?? NaN;
}

export function medianOf(name: string, unit: string, samples: number[], atMost?: number): Measurement {
  return { name, unit, samples, value: median(samples), target: atMost === undefined ? undefined : { atMost } };
}

export function ratioOf(ours: Measurement, baseline: Measurement, atMost: number): Measurement {
  return {
    name: `${ours.name}, against the baseline`,
    value: ours.value / baseline.value,
    unit: '×',
    target: { atMost },
  };
}

export async function secondsFor(work: () => Promise<unknown>) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export const ROUNDS = Number(process.env.SLIPWAY_BENCH_ROUNDS ?? 5);
