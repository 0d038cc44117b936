import type { ReactNode } from 'react';
import type { ProcessHealth } from '../../shared/common/runs.ts';
import { PROCESS_APPEARANCE } from '../run/appearance.ts';
import { Card, Placeholder } from '../ui/Card.tsx';
import { StatusText } from '../ui/Status.tsx';
import { Table } from '../ui/Table.tsx';

export function Processes({ processes }: { processes: ProcessHealth[] }): ReactNode {
  return (
    <Card title="Processes on this computer">
      {processes.length === 0 ? (
        <Placeholder>Nothing of this cluster is running on this computer.</Placeholder>
      ) : (
        <Table columns={['Name', 'Health', 'Restarts']}>
          {processes.map(({ name, state, restarts, detail }) => (
            <tr key={name}>
              <th scope="row">
                <code>{name}</code>
              </th>
              <td>
                <StatusText {...PROCESS_APPEARANCE[state]} />
                {detail && <p>{detail}</p>}
              </td>
              <td>{restarts}</td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}
