import type { ReactNode } from 'react';
import styles from './Hero.module.css';
import { PageTitle } from './Page.tsx';

interface Props {
  picture?: ReactNode;
  title: string;
  text: string;
  actions: ReactNode;
  children?: ReactNode;
}

/** A whole screen with one thing to say. */
export function Hero({ picture, title, text, actions, children }: Props): ReactNode {
  return (
    <div className={styles.hero}>
      {picture}
      <PageTitle>{title}</PageTitle>
      <p className={styles.text}>{text}</p>
      <div className={styles.actions}>{actions}</div>
      {children}
    </div>
  );
}
