import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { CHECKOUT, toolEnvironment } from './checkout.js';

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
let running = 0;

/**
 * Runs a program on this terminal and resolves to its exit code. A signal to stop is passed on, and
 * ends this process too once every such program has cleaned up.
 * @param {string} program
 * @param {readonly string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>}
 */
export function foreground(program, args, options = {}) {
  const child = spawn(program, args, { cwd: CHECKOUT, env: toolEnvironment(), stdio: 'inherit', ...options });
  running++;
  /** @type {NodeJS.Signals | undefined} */
  let received;
  /** @param {NodeJS.Signals} signal */
  const passOn = (signal) => {
    received = signal;
    child.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);

  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code, killedBy) => {
      for (const signal of STOP_SIGNALS) process.off(signal, passOn);
      running--;
      if (!received) resolve(killedBy ? 128 + constants.signals[killedBy] : (code ?? 1));
      else if (running === 0) process.exit(128 + constants.signals[received]);
    });
  });
}
