import { mkdirSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { homeFolder } from '../engine/paths/folders.ts';

const SOCKET = 'SingletonSocket';

/** The temporary folder in which Chromium listens for a second instance. */
function socketFolder(userData: string): string | undefined {
  try {
    return dirname(readlinkSync(join(userData, SOCKET)));
  } catch {
    return undefined;
  }
}

function removeSocketFolder(folder: string): void {
  try {
    for (const name of [SOCKET, 'SingletonCookie']) rmSync(join(folder, name), { force: true });
    rmdirSync(folder);
  } catch {
    // The folder is gone, or is no longer ours.
  }
}

/** False if a window is already open. Electron's lock is in userData, so there is one for each SLIPWAY_HOME. */
export function becomeOnlyInstance(): boolean {
  const userData = join(homeFolder(), 'window');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  app.setPath('userData', userData);
  const earlier = socketFolder(userData);
  if (!app.requestSingleInstanceLock()) return false;
  // A window that was killed leaves its socket folder behind.
  if (earlier && earlier !== socketFolder(userData)) removeSocketFolder(earlier);
  return true;
}
