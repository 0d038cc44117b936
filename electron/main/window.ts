import { join } from 'node:path';
import { app, BrowserWindow, nativeTheme, screen } from 'electron';
import writeFileAtomic from 'write-file-atomic';
import { assetsFolder } from '../engine/paths/folders.ts';
import { fitToScreens, MINIMUM_SIZE, type WindowState, windowStates } from './window-state.ts';

const FIRST_SIZE = { width: 1240, height: 820 };
const SETTLED_MS = 500;

export const iconFile = (): string => join(assetsFolder(), 'icons/icon.png');
const stateFile = (): string => join(app.getPath('userData'), 'window-state.json');

/** The page's own --canvas, so that nothing flashes before the first paint or during a resize. */
const canvasColour = (): string => (nativeTheme.shouldUseDarkColors ? '#0e161e' : '#f5f6f7');

export function readWindowState(): Promise<WindowState | undefined> {
  return windowStates.read(stateFile()).catch(() => undefined);
}

function rememberState(window: BrowserWindow): void {
  let timer: NodeJS.Timeout | undefined;
  function save(): void {
    clearTimeout(timer);
    if (window.isDestroyed() || window.isMinimized()) return;
    const state = { bounds: window.getNormalBounds(), isMaximized: window.isMaximized() };
    try {
      // At once, since the process may end straight after a close.
      writeFileAtomic.sync(stateFile(), windowStates.textOf(state), { fsync: false });
    } catch {
      // A full disk must not keep the window from closing.
    }
  }
  const saveSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(save, SETTLED_MS);
  };
  window.on('resize', saveSoon).on('move', saveSoon).on('close', save);
}

/** `dist` is the folder of the built app. */
export function createWindow(dist: string, state: WindowState | undefined): BrowserWindow {
  const screens = [screen.getPrimaryDisplay(), ...screen.getAllDisplays()].map(({ workArea }) => workArea);
  const window = new BrowserWindow({
    title: 'Slipway',
    icon: iconFile(),
    ...(state ? fitToScreens(state.bounds, screens) : FIRST_SIZE),
    minWidth: MINIMUM_SIZE.width,
    minHeight: MINIMUM_SIZE.height,
    autoHideMenuBar: true,
    backgroundColor: canvasColour(),
    webPreferences: {
      preload: join(dist, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (state?.isMaximized) window.maximize();
  rememberState(window);
  nativeTheme.on('updated', () => window.isDestroyed() || window.setBackgroundColor(canvasColour()));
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
