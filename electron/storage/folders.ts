import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** Where all state lives: `$SLIPWAY_HOME`, or the folder that this OS keeps for such data. */
export function homeFolder(): string {
  const { SLIPWAY_HOME, XDG_DATA_HOME, LOCALAPPDATA } = process.env;
  if (SLIPWAY_HOME) return resolve(SLIPWAY_HOME);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Slipway');
  if (process.platform === 'win32') return join(LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'Slipway');
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'slipway');
}

/** Searched for, since this file runs both from its own folder and, bundled, from dist/. */
export function assetsFolder(from = import.meta.dirname): string {
  const folder = join(from, 'assets');
  return existsSync(folder) || dirname(from) === from ? folder : assetsFolder(dirname(from));
}
