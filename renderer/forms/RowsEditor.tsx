// A table of fields to which the user adds rows.
import { Plus, Trash2 } from 'lucide-react';
import { useEffect, useRef, type CSSProperties, type ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import styles from './RowsEditor.module.css';
import { Help } from './Section.tsx';

interface Props {
  title: string;
  help: string;
  /** Each column's heading and its width in a grid. The button that removes a row gets a column of its own. */
  columns: [heading: string, width: string][];
  /** What is wrong with the rows together. */
  problem?: string;
  addLabel: string;
  onAdd: () => void;
  children: ReactNode[];
}

export function RowsEditor({ title, help, columns, problem, addLabel, onAdd, children }: Props): ReactNode {
  const widths = [...columns.map(([, width]) => `minmax(0, ${width})`), 'var(--control)'];
  const style: CSSProperties & { '--columns': string } = { '--columns': widths.join(' ') };
  return (
    <div className={styles.editor} role="group" aria-label={title} data-rows>
      <div className={styles.top}>
        <div>
          <h4>{title}</h4>
          <Help>{help}</Help>
        </div>
        <Button size="small" icon={Plus} data-invalid={problem !== undefined || undefined} onPress={onAdd}>
          {addLabel}
        </Button>
      </div>
      {problem && <Notice tone="bad" title={problem} />}
      {children.length > 0 && (
        <div className={styles.table} style={style}>
          {columns.length > 1 && (
            <div className={styles.heading} aria-hidden>
              {columns.map(([heading]) => (
                <span key={heading}>{heading}</span>
              ))}
            </div>
          )}
          {children}
        </div>
      )}
    </div>
  );
}

interface RowProps {
  /** Such as `tag 2`. */
  name: string;
  /** It takes the focus whenever this changes to a number above 0. */
  focusTurn?: number;
  /** What goes under its fields. */
  below?: ReactNode;
  onRemove: () => void;
  /** A field or a button for each column. */
  children: ReactNode;
}

export function EditorRow({ name, focusTurn = 0, below, onRemove, children }: RowProps): ReactNode {
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (focusTurn > 0) row.current?.querySelector('input')?.focus();
  }, [focusTurn]);

  function remove(): void {
    // The pressed button goes with its row, and the focus would fall to the top of the page.
    row.current?.closest('[data-rows]')?.querySelector('button')?.focus();
    onRemove();
  }

  return (
    <div ref={row} className={styles.row} role="group" aria-label={name}>
      <div className={styles.cells}>
        {children}
        <Button variant="quiet" icon={Trash2} aria-label={`Remove ${name}`} onPress={remove} />
      </div>
      {below && <div className={styles.below}>{below}</div>}
    </div>
  );
}
