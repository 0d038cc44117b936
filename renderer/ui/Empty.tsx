import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './Empty.module.css';
import { Tile } from './Tile.tsx';

/** Stands where a list will be, and says how to fill it. */
export function Empty(props: { icon: LucideIcon; title: string; text: string; children?: ReactNode }): ReactNode {
  return (
    <div className={styles.empty}>
      <Tile icon={props.icon} />
      <h2>{props.title}</h2>
      <p>{props.text}</p>
      {props.children && <div className={styles.actions}>{props.children}</div>}
    </div>
  );
}
