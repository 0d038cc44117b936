import type { ReactNode } from 'react';
import styles from './forms.module.css';

export function Section({ title, intro, children }: { title: string; intro?: string; children: ReactNode }): ReactNode {
  return (
    <section className={styles.section} aria-label={title}>
      <div>
        <h3>{title}</h3>
        {intro && <Help>{intro}</Help>}
      </div>
      {children}
    </section>
  );
}

/** Two columns where there is room. */
export function Fields({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.fields}>{children}</div>;
}

export function Help({ children }: { children: ReactNode }): ReactNode {
  return <p className={styles.help}>{children}</p>;
}

/** A charm's own name for something, with its type. */
export function TypedLabel({ name, type }: { name: string; type: string }): ReactNode {
  return (
    <>
      {name} <span className={styles.type}>{type}</span>
    </>
  );
}
