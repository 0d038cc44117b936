const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** A timer overflows at under 25 days. */
const MAX_DURATION_MS = 24 * 24 * 3_600_000;

/** Reads a duration as kubectl does (`90s`, `1h30m`), and a bare number as seconds. `undefined` if it is none. */
export function parseDuration(text: string): number | undefined {
  const withUnit = /^\d+(\.\d+)?$/.test(text) ? `${text}s` : text;
  if (!/^(\d+(\.\d+)?(ms|s|m|h))+$/.test(withUnit)) return undefined;
  const parts = [...withUnit.matchAll(/([\d.]+)(ms|s|m|h)/g)];
  const total = Math.round(parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0));
  return total > 0 && total <= MAX_DURATION_MS ? total : undefined;
}

export function formatDuration(ms: number): string {
  const hours = Math.floor(ms / 3_600_000);
  const minutes = Math.floor(ms / 60_000) % 60;
  const seconds = (ms % 60_000) / 1000;
  return [hours && `${hours}h`, minutes && `${minutes}m`, seconds && `${seconds}s`].filter(Boolean).join('') || '0s';
}
