// The way into every npm script: `run.js TASK [ARGUMENT...]`. It starts under whatever Node the machine has,
// with nothing installed, so it and bootstrap/ are plain JavaScript. The task itself runs under our Node.
import './bootstrap/oldest-node.js';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, NODE } from './bootstrap/checkout.js';
import { installDependencies } from './bootstrap/dependencies.js';
import { foreground } from './bootstrap/foreground.js';
import { bootstrapNode } from './bootstrap/node.js';

await installDependencies();
if (!existsSync(NODE)) await bootstrapNode();
process.exitCode = await foreground(NODE, [join(CHECKOUT, 'scripts/main.ts'), ...process.argv.slice(2)]);
