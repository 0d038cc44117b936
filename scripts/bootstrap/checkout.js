import { delimiter, join, resolve } from 'node:path';

export const CHECKOUT = resolve(import.meta.dirname, '../..');

/** Holds links to the two executables that set-up chose. */
export const LINKS = join(CHECKOUT, '.slipway');
export const NODE = join(LINKS, 'node');
export const ELECTRON = join(LINKS, 'electron');

/**
 * This process's environment, with our Node and the project's tools first on PATH.
 * @returns {NodeJS.ProcessEnv}
 */
export function toolEnvironment() {
  return { ...process.env, PATH: [LINKS, join(CHECKOUT, 'node_modules/.bin'), process.env.PATH].join(delimiter) };
}
