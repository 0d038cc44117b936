import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from './checkout.js';
import { foreground } from './foreground.js';

const MODULES = join(CHECKOUT, 'node_modules');
const STAMP = join(MODULES, '.slipway-installed');

/**
 * Brings node_modules in line with the lock file.
 * @returns {Promise<void>}
 */
export async function installDependencies() {
  const lock = createHash('sha256')
    .update(readFileSync(join(CHECKOUT, 'package-lock.json')))
    .digest('hex');
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === lock) return;

  console.error('Installing npm packages');
  // An interrupted install must not pass for the previous one.
  rmSync(STAMP, { force: true });
  // `npm ci` would delete packages from under programs that are running.
  const install = existsSync(MODULES) ? ['install', '--no-save'] : ['ci'];
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  const code = await foreground('npm', [...install, ...flags], {
    stdio: ['ignore', process.stderr, process.stderr],
    shell: process.platform === 'win32',
  });
  if (code !== 0) {
    console.error('npm could not install the packages. Fix what it reports above, then run `npm run setup`.');
    process.exit(code);
  }
  writeFileSync(STAMP, lock);
}
