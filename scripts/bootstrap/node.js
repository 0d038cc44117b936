import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, LINKS, NODE } from './checkout.js';
import { foreground } from './foreground.js';
import { requiredBuiltins } from './required-builtins.js';

/**
 * Gets a Node that can run our TypeScript. The installer is TypeScript itself, so it is compiled for this Node first.
 * @returns {Promise<void>}
 */
export async function bootstrapNode() {
  const { build } = await import('esbuild');
  // Three folders deep, like go-modules.ts, which finds the pins by a relative path.
  const outfile = join(LINKS, 'bootstrap', 'node', `${process.pid}.mjs`);
  process.once('exit', () => rmSync(outfile, { force: true }));
  await build({
    entryPoints: [join(CHECKOUT, 'scripts/setup/node-main.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    // CommonJS dependencies use both.
    banner: {
      js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url), __filename = import.meta.filename;",
    },
    plugins: [requiredBuiltins],
    target: `node${process.versions.node}`,
  });
  const code = await foreground(process.execPath, [outfile, NODE]);
  if (code !== 0) process.exit(code);
}
