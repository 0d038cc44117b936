import { Ellipsis, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Menu, MenuItem, MenuTrigger } from 'react-aria-components/Menu';
import { Popover } from 'react-aria-components/Popover';
import fieldStyles from '../fields/Field.module.css';
import { Button } from './Button.tsx';
import styles from './MoreMenu.module.css';

export interface MoreItem {
  label: string;
  icon: LucideIcon;
  isDanger?: boolean;
  run: () => void;
}

/** The rarer actions of a row or a card. */
export function MoreMenu({ label, items }: { label: string; items: MoreItem[] }): ReactNode {
  return (
    <MenuTrigger>
      <Button variant="quiet" icon={Ellipsis} aria-label={label} />
      <Popover className={fieldStyles.popover} offset={4} placement="bottom end">
        <Menu className={fieldStyles.options}>
          {items.map(({ label: text, icon: Icon, isDanger, run }) => (
            <MenuItem key={text} className={styles.item} textValue={text} data-danger={isDanger} onAction={run}>
              <Icon aria-hidden />
              {text}
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
