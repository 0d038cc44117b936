import { NODE } from '../bootstrap/checkout.js';
import { foreground } from '../bootstrap/foreground.js';
import { buildTargets } from '../build/build.ts';
import { setUp } from '../setup/index.ts';

export async function run(args: string[]): Promise<number> {
  await setUp({ required: ['nodes'], fixtures: true });
  await buildTargets(['cli', 'local', 'agent']);
  return foreground(NODE, ['test/bench/main.ts', ...args]);
}
