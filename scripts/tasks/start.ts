import { realpathSync } from 'node:fs';
import { isRoot, os } from '../../shared/node/os/index.ts';
import { SlipwayError } from '../../shared/common/errors.ts';
import { CHECKOUT, ELECTRON, toolEnvironment } from '../bootstrap/checkout.js';
import { foreground } from '../bootstrap/foreground.js';
import { buildTargets } from '../build/build.ts';
import { TARGET_NAMES } from '../build/targets.ts';
import { setUp } from '../setup/index.ts';

export async function run(args: string[]): Promise<number> {
  if (os.isLinux && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new SlipwayError(
      'no-display',
      'There is no display to open the window on: neither DISPLAY nor WAYLAND_DISPLAY is set.',
      {
        remedy: 'Run this in a desktop session, or use the command line: `scripts/slipway cluster create demo`.',
      },
    );
  }
  await setUp({ required: ['window'] });
  await buildTargets(TARGET_NAMES);

  // Chromium refuses to start its sandbox as root.
  const sandbox = isRoot() ? ['--no-sandbox'] : [];
  // Terminals inside Electron editors set this, and it would make Electron a plain Node.
  const env = { ...toolEnvironment(), ELECTRON_RUN_AS_NODE: undefined };
  return foreground(realpathSync(ELECTRON), [CHECKOUT, ...sandbox, ...args], { env });
}
