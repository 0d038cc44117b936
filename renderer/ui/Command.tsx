import type { ReactNode } from 'react';
import styles from './Command.module.css';
import { CopyButton } from './CopyButton.tsx';

/** A shell command with a button that copies it. */
export function Command({ text }: { text: string }): ReactNode {
  return (
    <div className={styles.command}>
      <code>{text}</code>
      <CopyButton variant="quiet" size="small" aria-label="Copy command" source={() => text} />
    </div>
  );
}
