import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './Tile.module.css';

/** The picture at the start of a row or a card. */
export function Tile({ icon: Icon }: { icon: LucideIcon }): ReactNode {
  return (
    <span className={styles.tile}>
      <Icon aria-hidden />
    </span>
  );
}
