import { foreground } from '../bootstrap/foreground.js';
import { choose } from '../choose.ts';

export async function run(args: string[]): Promise<number> {
  let failed = false;
  for (const project of choose(args, ['shared', 'node', 'renderer'])) {
    if ((await foreground('tsc', ['--project', `tsconfig.${project}.json`])) !== 0) failed = true;
  }
  return failed ? 1 : 0;
}
