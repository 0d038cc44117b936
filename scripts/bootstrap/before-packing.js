// npm runs this in its own clone when it installs Slipway from a git URL, and then packs that clone.
import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, realpathSync, unlinkSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { CHECKOUT } from './checkout.js';

/** npm leaves the lock file out. scripts/slipway finds it in .packed/. */
function keepLockFile() {
  const folder = join(CHECKOUT, '.packed');
  mkdirSync(folder, { recursive: true });
  copyFileSync(join(CHECKOUT, 'package-lock.json'), join(folder, 'lock.json'));
  writeFileSync(join(folder, 'id'), randomUUID());
}

/**
 * npm first runs `npm install` in the clone. That inherits `--global`, and so replaces the folder that Slipway is about
 * to be unpacked into with a link to the clone, which npm then deletes. A link to a user's own checkout must stay.
 */
function undoLinkToClone() {
  const { npm_config_cache: cache, npm_config_global_prefix: prefix } = process.env;
  if (!cache || !prefix || !existsSync(cache) || !CHECKOUT.startsWith(realpathSync(cache) + sep)) return;
  const installed = join(prefix, 'lib/node_modules/slipway');
  if (!existsSync(installed) || realpathSync(installed) !== CHECKOUT) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

keepLockFile();
undoLinkToClone();
