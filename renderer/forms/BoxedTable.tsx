import type { ReactNode } from 'react';
import { Table } from '../ui/Table.tsx';
import styles from './forms.module.css';

/** A small table inside a form. Each row starts with its name. */
export function BoxedTable({ columns, rows }: { columns: string[]; rows: [string, ...ReactNode[]][] }): ReactNode {
  return (
    <div className={styles.boxed}>
      <Table columns={columns}>
        {rows.map(([name, ...cells], row) => (
          <tr key={row}>
            <th scope="row">{name}</th>
            {cells.map((cell, index) => (
              <td key={index}>{cell}</td>
            ))}
          </tr>
        ))}
      </Table>
    </div>
  );
}
