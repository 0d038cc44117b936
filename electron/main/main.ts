import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { app, dialog } from 'electron';
import { toFailure } from '../../shared/common/errors.ts';
import type { Parts } from './dispatch.ts';
import { FileDialogs } from './file-dialogs.ts';
import { Forwards } from './forwards.ts';
import { pageHandlers } from './handlers.ts';
import { serveIpc } from './ipc.ts';
import { LiveSettings } from './live-settings.ts';
import { lockDownChromium } from './lockdown.ts';
import { installContextMenu, installMenu } from './menu.ts';
import { reportRuns } from './notifications.ts';
import { OwnRuns } from './own-runs.ts';
import { PickedFiles } from './picked-files.ts';
import { APP_ORIGIN, registerAppScheme, servePage } from './protocol.ts';
import { guardQuitting } from './quitting.ts';
import { becomeOnlyInstance } from './single-instance.ts';
import { bringToFront, createWindow, readWindowState } from './window.ts';

const DIST = import.meta.dirname;

async function main(): Promise<void> {
  if (!becomeOnlyInstance()) {
    console.log('Slipway is already open.');
    app.exit(0);
    return;
  }

  registerAppScheme();
  lockDownChromium();
  // Before the window, so that it opens in its theme and its place.
  const settings = new LiveSettings();
  const [, state] = await Promise.all([settings.refresh(), readWindowState(), app.whenReady()]);
  servePage(join(DIST, 'renderer'));

  const runs = new OwnRuns();
  const menu: Parts['menu'] = new EventEmitter();
  installMenu((command) => menu.emit('command', command));

  const window = createWindow(DIST, state);
  installContextMenu(window);
  const picked = new PickedFiles();
  const dialogs = new FileDialogs(window);
  const { calls, topics } = pageHandlers({ runs, dialogs, picked, settings, menu, forwards: new Forwards() });
  serveIpc(window.webContents, calls, topics, (path) => picked.add('charm', path));

  const closed = new AbortController();
  window.on('closed', () => closed.abort());
  settings.followFile(closed.signal);
  reportRuns(window, runs, closed.signal);
  guardQuitting(window, runs);
  app.on('second-instance', () => bringToFront(window));
  // A reload or a quit during the first load rejects this, and neither is a failure to start.
  window.loadURL(`${APP_ORIGIN}/index.html`).catch((error: unknown) => console.error(error));
}

// Not awaited: Electron becomes ready only after this module has finished loading.
main().catch((error: unknown) => {
  const { message, remedy } = toFailure(error);
  dialog.showErrorBox('Slipway cannot start', `${message}\n\n${remedy}`);
  app.exit(1);
});
