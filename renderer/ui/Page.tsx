import { useEffect, useRef, type ReactNode } from 'react';
import styles from './Page.module.css';

interface Props {
  title: string;
  badge?: ReactNode;
  subtitle?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** The frame of every screen. */
export function Page({ title, badge, subtitle, actions, children }: Props): ReactNode {
  return (
    <div className={styles.page}>
      <header className={styles.header}>
        <div className={styles.title}>
          <PageTitle>{title}</PageTitle>
          {badge}
        </div>
        {actions && <div className={styles.actions}>{actions}</div>}
        {subtitle && <p className={styles.subtitle}>{subtitle}</p>}
      </header>
      {children}
    </div>
  );
}

/** Takes focus when its screen appears, so that the keyboard and screen readers start from the top. */
export function PageTitle({ children }: { children: string }): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (!document.activeElement?.closest('main')) heading.current?.focus();
  }, []);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {children}
    </h1>
  );
}
