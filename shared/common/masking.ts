/** Shown in place of a secret. */
export const MASK = '********';

/** A charm cannot mark an option as secret, so its name has to tell. */
export function looksSecret(name: string): boolean {
  return /passw(or)?d|passphrase|secret|token|credential|(api|access|private)key|(^|[-_.])(key|pass|pwd)$/i.test(name);
}

export function masked(name: string, value: string): string {
  return looksSecret(name) && value !== '' ? MASK : value.replaceAll(/(:\/\/[^\s/:@]*:)[^\s/]+@/g, `$1${MASK}@`);
}
