import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { os } from '../../../shared/node/os/index.ts';

/** The prefix of the scratch folders, in the temporary folder, where charms are packed. */
export const CHARM_SCRATCH = 'slipway-charm-';

/** Where all state lives: `$SLIPWAY_HOME`, or the folder that this OS keeps for such data. */
export function homeFolder(): string {
  const chosen = process.env.SLIPWAY_HOME;
  return chosen ? resolve(chosen) : os.stateFolder();
}

export function locksFolder(): string {
  return join(homeFolder(), 'locks');
}

/** Searched for, since this file runs both from its own folder and, bundled, from dist/. */
export function assetsFolder(from = import.meta.dirname): string {
  const folder = join(from, 'assets');
  return existsSync(folder) || dirname(from) === from ? folder : assetsFolder(dirname(from));
}

export const clustersFolder = (): string => join(homeFolder(), 'clusters');
