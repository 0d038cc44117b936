// npm leaves the lock file out when it installs Slipway from a git URL. scripts/slipway finds it in .packed/.
import { randomUUID } from 'node:crypto';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from './checkout.js';

const folder = join(CHECKOUT, '.packed');
mkdirSync(folder, { recursive: true });
copyFileSync(join(CHECKOUT, 'package-lock.json'), join(folder, 'lock.json'));
writeFileSync(join(folder, 'id'), randomUUID());
