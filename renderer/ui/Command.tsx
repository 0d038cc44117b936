import type { ReactNode } from 'react';
import styles from './Command.module.css';
import { CopyButton } from './CopyButton.tsx';

/** A shell command with a button that copies it. */
export function Command({ text }: { text: string }): ReactNode {
  return (
    <div className={styles.command}>
      <code>{text.split(/(?<= )(--[a-z-]+)/).map(keepFlagWhole)}</code>
      <CopyButton variant="quiet" size="small" aria-label="Copy command" source={() => text} />
    </div>
  );
}

/** A line would otherwise break at a flag's hyphens. */
function keepFlagWhole(part: string, index: number): ReactNode {
  return index % 2 === 0 ? part : <span key={index}>{part}</span>;
}
