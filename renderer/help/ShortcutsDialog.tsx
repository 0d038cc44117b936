import type { ReactNode } from 'react';
import { MENU_COMMANDS } from '../../shared/common/menu.ts';
import styles from './help.module.css';
import { InfoDialog } from './InfoDialog.tsx';

const ON_MAC = navigator.userAgent.includes('Macintosh');

/** The shortcuts that Electron's own menu items have. */
const STANDARD = [
  { label: 'Zoom In', keys: 'CmdOrCtrl+=' },
  { label: 'Zoom Out', keys: 'CmdOrCtrl+-' },
  { label: 'Actual Size', keys: 'CmdOrCtrl+0' },
  { label: 'Full Screen', keys: ON_MAC ? 'Ctrl+CmdOrCtrl+F' : 'F11' },
  { label: 'Reload', keys: 'CmdOrCtrl+R' },
  ...(ON_MAC ? [] : [{ label: 'Show the Menu', keys: 'Alt' }]),
  { label: 'Quit', keys: 'CmdOrCtrl+Q' },
];

export function ShortcutsDialog(): ReactNode {
  return (
    <InfoDialog title="Keyboard shortcuts" isWide>
      <dl className={styles.pairs}>
        {[...Object.values(MENU_COMMANDS), ...STANDARD].map(
          ({ label, keys }) =>
            keys && (
              <div key={label}>
                <dt>{label.replace('…', '')}</dt>
                <dd className={styles.keys}>
                  {keys.split('+').map((key) => (
                    <kbd key={key}>{key.replace('CmdOrCtrl', ON_MAC ? '⌘' : 'Ctrl')}</kbd>
                  ))}
                </dd>
              </div>
            ),
        )}
      </dl>
    </InfoDialog>
  );
}
