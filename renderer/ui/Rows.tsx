import type { ReactNode } from 'react';
import styles from './Rows.module.css';
import { Badge } from './Status.tsx';
import type { Appearance } from './tone.ts';

export function Rows({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <ul className={styles.list} aria-label={label}>
      {children}
    </ul>
  );
}

interface AboutProps {
  name: string;
  appearance: Appearance;
  facts: ReactNode;
  /** What its state means, in that state's colour. */
  explanation?: string;
}

export function Row({ tile, actions, ...about }: AboutProps & { tile: ReactNode; actions: ReactNode }): ReactNode {
  return (
    <li className={styles.row} aria-label={about.name}>
      {tile}
      <About {...about} />
      <div className={styles.actions}>{actions}</div>
    </li>
  );
}

/** The name, state and facts of a cluster, a model or an application. */
export function About({ name, appearance, facts, explanation }: AboutProps): ReactNode {
  return (
    <div className={styles.about}>
      <div className={styles.name}>
        <h2>{name}</h2>
        <Badge {...appearance} />
      </div>
      <p className={styles.facts}>{facts}</p>
      {explanation && (
        <p className={styles.explanation} data-tone={appearance.tone === 'good' ? 'idle' : appearance.tone}>
          {explanation}
        </p>
      )}
    </div>
  );
}
