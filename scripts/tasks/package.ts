import { statSync } from 'node:fs';
import { buildTargets } from '../build/build.ts';
import { TARGET_NAMES } from '../build/targets.ts';
import { makePackages } from '../package/index.ts';
import { RELEASE } from '../package/names.ts';
import { readPackageOptions } from '../package/options.ts';
import { setUp } from '../setup/index.ts';
import { interruptibly } from '../setup/interruption.ts';

export async function run(args: string[], into = RELEASE): Promise<number> {
  const options = readPackageOptions(args);
  await setUp({ required: ['window'], more: options.components });
  await buildTargets(TARGET_NAMES);
  await interruptibly(async (signal) => {
    for (const file of await makePackages(options, into, signal))
      console.log(`${file} (${Math.round(statSync(file).size / 1e6)} MB)`);
  });
  return 0;
}
