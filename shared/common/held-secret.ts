/** Starts the ticket that stands in a page's answers for a secret that only the main process has. */
export const HELD_PREFIX = 'slipway-held-secret:';

export function isHeld(value: string): boolean {
  return value.startsWith(HELD_PREFIX);
}
