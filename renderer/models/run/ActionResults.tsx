import type { ReactNode } from 'react';
import type { RunSnapshot } from '../../../shared/common/runs.ts';
import { BoxedTable } from '../../forms/BoxedTable.tsx';
import { Part } from '../../forms/Review.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import styles from '../page/page.module.css';

/** What an action logged and printed, and what it gave back. */
export function ActionResults({ run: { result, notes } }: { run: RunSnapshot }): ReactNode {
  const rows = resultRows(result?.results);
  const output = [...notes, result?.stdout, result?.stderr].filter((text) => typeof text === 'string' && text !== '');
  return (
    <>
      {rows.length > 0 && (
        <Part title="Results">
          <BoxedTable
            columns={['Key', 'Value']}
            rows={rows.map(([key, text]) => [
              key,
              <div key={key} className={styles.result}>
                <code>{text}</code>
                <CopyButton variant="quiet" size="small" aria-label={`Copy ${key}`} source={() => text} />
              </div>,
            ])}
          />
        </Part>
      )}
      {output.length > 0 && (
        <Part title="Output">
          <pre className={styles.tail}>{output.join('\n')}</pre>
        </Part>
      )}
    </>
  );
}

/** Nested results as rows, with their keys joined by dots as `action-set` takes them. */
export function resultRows(value: unknown, path: string[] = []): [key: string, text: string][] {
  if (typeof value === 'object' && value !== null && !Array.isArray(value))
    return Object.entries(value).flatMap(([key, inner]) => resultRows(inner, [...path, key]));
  if (value === undefined) return [];
  return [[path.join('.'), typeof value === 'string' ? value : JSON.stringify(value)]];
}
