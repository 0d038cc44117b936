// Runs electron-builder on the current build, adding to electron-builder.yml.
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build, type Configuration } from 'electron-builder';
import { CHECKOUT, ELECTRON } from '../bootstrap/checkout.js';
import { stampedFiles } from '../build/stamp.ts';
import { TARGET_NAMES } from '../build/targets.ts';

const SYSTEM = process.platform === 'darwin' ? 'mac' : process.platform === 'win32' ? 'win' : 'linux';

/** Makes the unpacked app with the contents of `resources`, and then any `formats`. Resolves to the app's folder. */
export async function buildApp(resources: string, formats: readonly string[], output: string): Promise<string> {
  let folder = '';
  const electron = realpathSync(ELECTRON);
  const config: Configuration = {
    directories: { output },
    // On macOS the program lies in Electron.app/Contents/MacOS.
    electronDist: SYSTEM === 'mac' ? join(electron, '../../../..') : dirname(electron),
    // Not all of dist/, which also holds the chunks of earlier builds.
    files: TARGET_NAMES.flatMap((name) => stampedFiles(CHECKOUT, name)).filter((file) => file.startsWith('dist')),
    extraResources: [{ from: resources, to: '.' }],
    // Every dependency is bundled into dist/, so there are no node_modules to gather.
    beforeBuild: () => false,
    afterPack: ({ appOutDir }) => void (folder = appOutDir),
  };
  await build({ projectDir: CHECKOUT, config, [SYSTEM]: formats.length > 0 ? formats : ['dir'], publish: 'never' });
  return folder;
}
