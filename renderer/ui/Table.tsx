import type { ReactNode } from 'react';
import styles from './Table.module.css';

/** The children are its rows. */
export function Table({ columns, children }: { columns: string[]; children: ReactNode }): ReactNode {
  return (
    <table className={styles.table}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
