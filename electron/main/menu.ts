import { app, Menu, type BrowserWindow, type MenuItemConstructorOptions } from 'electron';
import { MENU_COMMANDS, type MenuCommand } from '../../shared/common/menu.ts';
import { os } from '../../shared/node/os/index.ts';

type Item = MenuItemConstructorOptions;

const SEPARATOR: Item = { type: 'separator' };

export function installMenu(send: (command: MenuCommand) => void): void {
  const command = (id: MenuCommand): Item => ({
    id,
    label: MENU_COMMANDS[id].label,
    accelerator: MENU_COMMANDS[id].keys,
    click: () => send(id),
  });
  const macApp: Item[] = [
    command('show-about'),
    SEPARATOR,
    command('show-settings'),
    SEPARATOR,
    { role: 'services' },
    SEPARATOR,
    { role: 'hide' },
    { role: 'hideOthers' },
    { role: 'unhide' },
    SEPARATOR,
    { role: 'quit' },
  ];
  const leaving: Item[] = os.hasAppMenu
    ? [{ role: 'close' }]
    : [command('show-settings'), SEPARATOR, { role: 'quit', accelerator: 'Ctrl+Q' }];
  const common: Item[] = [
    {
      label: '&File',
      submenu: [
        command('new-cluster'),
        command('add-model'),
        command('load-answers'),
        command('restore'),
        SEPARATOR,
        ...leaving,
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        command('show-clusters'),
        command('show-models'),
        command('show-history'),
        SEPARATOR,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        // Electron's own is Ctrl+Plus, which needs Shift on most keyboards.
        { role: 'zoomIn', accelerator: 'CmdOrCtrl+=', visible: false },
        { role: 'zoomOut' },
        SEPARATOR,
        { role: 'togglefullscreen' },
        { role: 'reload' },
        ...(app.isPackaged ? [] : [{ role: 'toggleDevTools' } as const]),
      ],
    },
  ];
  const help = [command('show-shortcuts'), command('support-bundle')];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate(
      os.hasAppMenu
        ? [{ label: app.name, submenu: macApp }, ...common, { role: 'windowMenu' }, { role: 'help', submenu: help }]
        : [...common, { label: '&Help', submenu: [...help, SEPARATOR, command('show-about')] }],
    ),
  );
}

/** Electron has no right-click menu of its own. */
export function installContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && selectionText === '') return;
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
}
