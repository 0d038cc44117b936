import { join } from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';

/** `dist` is the folder of the built app. */
export function createWindow(dist: string): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Slipway',
    icon: join(dist, '../assets/icons/icon.png'),
    width: 1240,
    height: 820,
    minWidth: 880,
    minHeight: 600,
    autoHideMenuBar: true,
    // The page's own --canvas, so that nothing flashes before the first paint.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e161e' : '#f5f6f7',
    webPreferences: {
      preload: join(dist, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  // Runs live in this process, so a crashed page loses nothing by reloading. Reloading inside the event would crash Electron.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (['crashed', 'oom', 'killed'].includes(reason)) setImmediate(() => window.isDestroyed() || window.reload());
  });
  return window;
}

export function bringToFront(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
  window.focus();
}
