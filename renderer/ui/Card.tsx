import { useId, type ReactNode } from 'react';
import styles from './Card.module.css';

interface Props {
  title: string;
  /** Sits at the right of the title. */
  aside?: ReactNode;
  /** For a card that its layout can make shorter than its content. */
  scrolls?: boolean;
  level?: 2 | 3;
  children: ReactNode;
}

export function Card({ title, aside, scrolls = false, level = 2, children }: Props): ReactNode {
  const id = useId();
  const Heading = `h${level}` as const;
  return (
    <section className={styles.card} aria-labelledby={id}>
      <header className={styles.header}>
        <Heading id={id}>{title}</Heading>
        {aside !== undefined && <div className={styles.aside}>{aside}</div>}
      </header>
      <div className={styles.body} tabIndex={scrolls ? 0 : undefined}>
        {children}
      </div>
    </section>
  );
}

/** What a card says while it has nothing to show. */
export function Placeholder({ children }: { children: ReactNode }): ReactNode {
  return <p className={styles.placeholder}>{children}</p>;
}
