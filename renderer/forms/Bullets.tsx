import type { ReactNode } from 'react';
import { Prose } from '../ui/Prose.tsx';
import styles from './forms.module.css';

export function Bullets({ items }: { items: string[] }): ReactNode {
  return (
    <ul className={styles.bullets}>
      {items.map((item) => (
        <li key={item}>
          <Prose text={item} />
        </li>
      ))}
    </ul>
  );
}
