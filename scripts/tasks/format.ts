import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CHECKOUT } from '../bootstrap/checkout.js';
import { foreground } from '../bootstrap/foreground.js';
import { setUpGo } from '../setup/go.ts';

const GO_FOLDERS = ['agent', 'assets/components', 'test'];

/** Paths go to Prettier, and leave Go out. */
export async function run(args: string[]): Promise<number> {
  const writes = !args.includes('--check');
  const prettier = ['--log-level=warn', '--ignore-unknown', ...(writes ? ['--write'] : []), ...args];
  if (args.some((arg) => !arg.startsWith('-'))) return foreground('prettier', prettier);
  const code = await foreground('prettier', [...prettier, '.']);

  const options = { cwd: CHECKOUT, encoding: 'utf8' } as const;
  const gofmt = join(execFileSync(await setUpGo(), ['env', 'GOROOT'], options).trim(), 'bin/gofmt');
  // gofmt lists the files that differ, but exits with 0 all the same.
  const unformatted = execFileSync(gofmt, [writes ? '-w' : '-l', ...GO_FOLDERS], options);
  if (!unformatted) return code;
  console.error(`gofmt would change:\n${unformatted}`);
  return 1;
}
