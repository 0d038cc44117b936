export function age(since: number | undefined): string {
  if (since === undefined) return '-';
  const seconds = Math.max(0, (Date.now() - since) / 1000);
  if (seconds < 120) return `${Math.floor(seconds)}s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)}m`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

export function took({ startedAt, endedAt }: { startedAt?: number; endedAt?: number }): string {
  return startedAt === undefined || endedAt === undefined ? '-' : `${((endedAt - startedAt) / 1000).toFixed(1)} s`;
}
