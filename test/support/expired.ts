import { vi } from 'vitest';

/** Makes certificates as they would have been made eleven years ago, so that they have expired. */
export async function longAgo<Made>(make: () => Promise<Made>) {
  vi.setSystemTime(Date.now() - 11 * 365 * 86_400_000);
  try {
    return await make();
  } finally {
    vi.useRealTimers();
  }
}
