import { buildTargets } from '../build/build.ts';
import { TARGET_NAMES } from '../build/targets.ts';
import { choose } from '../choose.ts';

export async function run(args: string[]): Promise<number> {
  await buildTargets(choose(args, TARGET_NAMES));
  return 0;
}
