import { app, Menu, type BrowserWindow, type MenuItemConstructorOptions } from 'electron';
import type { MenuCommand } from '../../shared/ipc.ts';

export function installMenu(send: (command: MenuCommand) => void): void {
  const onMac = process.platform === 'darwin';
  const command = (label: string, accelerator: string, id: MenuCommand): MenuItemConstructorOptions => ({
    id,
    label,
    accelerator,
    click: () => send(id),
  });
  const template: MenuItemConstructorOptions[] = [
    {
      label: '&File',
      submenu: [
        command('New Cluster', 'CmdOrCtrl+N', 'new-cluster'),
        command('Load Answers…', 'CmdOrCtrl+O', 'load-answers'),
        command('Restore a Backup…', 'CmdOrCtrl+Shift+O', 'restore'),
        { type: 'separator' },
        { role: onMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        command('Clusters', 'CmdOrCtrl+1', 'show-clusters'),
        command('Models', 'CmdOrCtrl+2', 'show-models'),
        { type: 'separator' },
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { type: 'separator' },
        { role: 'togglefullscreen' },
        { role: 'reload' },
        ...(app.isPackaged ? [] : [{ role: 'toggleDevTools' } as const]),
      ],
    },
  ];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate(
      onMac
        ? [{ role: 'appMenu' }, ...template, { role: 'windowMenu' }]
        : [...template, { label: '&Help', submenu: [{ role: 'about' }] }],
    ),
  );
  app.setAboutPanelOptions({ applicationName: 'Slipway', applicationVersion: app.getVersion() });
}

/** Electron has no right-click menu of its own. */
export function installContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && selectionText === '') return;
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
}
