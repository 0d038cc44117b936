import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';

/** Names the file to which a runner's reporter writes its tally. */
export const TALLY_VARIABLE = 'SLIPWAY_TEST_TALLY';
const SLOWEST_SHOWN = 10;

export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
  /** The wall time of each test file, its hooks included, by absolute path. */
  milliseconds: Record<string, number>;
}

export const emptyTally = (): Tally => ({ passed: 0, failed: 0, skipped: 0, milliseconds: {} });

export function writeTally(tally: Tally): void {
  writeFileSync(process.env[TALLY_VARIABLE] ?? '', JSON.stringify(tally));
}

/** A runner that failed, or left no tally, counts as at least one failure. */
export function readTally(file: string, exitCode: number): Tally {
  if (!existsSync(file)) return { ...emptyTally(), failed: 1 };
  const tally = JSON.parse(readFileSync(file, 'utf8')) as Tally;
  return exitCode === 0 ? tally : { ...tally, failed: Math.max(tally.failed, 1) };
}

export function describeSlowest(suite: string, { milliseconds }: Tally): string {
  const files = Object.entries(milliseconds).toSorted(([, a], [, b]) => b - a);
  const seconds = (time: number): string => `${Math.round(time / 1000)} s`;
  const total = files.reduce((sum, [, time]) => sum + time, 0);
  return [
    `Slowest files of ${suite} (${files.length} files, ${seconds(total)} in all):`,
    ...files.slice(0, SLOWEST_SHOWN).map(([file, time]) => `${seconds(time).padStart(8)}  ${relative('.', file)}`),
  ].join('\n');
}
