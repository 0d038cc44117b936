/** The fewest and the most that there can be of something. */
export interface CountRange {
  min: number;
  max: number;
}

export const WORKERS: CountRange = { min: 0, max: 5000 };
export const CONTROL_PLANES: CountRange = { min: 1, max: 99 };
export const DISK_GIB: CountRange = { min: 1, max: 65_536 };
export const UNITS: CountRange = { min: 0, max: 500 };

/** Only plain digits count, since `Number` reads an empty text as 0 and `1e3` as 1000. Nothing is rounded or clamped. */
export function readCount(text: string, { min, max }: CountRange): number | undefined {
  const count = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
  return count >= min && count <= max ? count : undefined;
}

export function countProblem(text: string, range: CountRange): string | undefined {
  return readCount(text, range) === undefined ? `Give a whole number from ${range.min} to ${range.max}.` : undefined;
}
