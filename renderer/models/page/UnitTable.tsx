import type { ReactNode } from 'react';
import type { UnitView } from '../../../shared/common/models/views.ts';
import { Button } from '../../ui/Button.tsx';
import { StatusText } from '../../ui/Status.tsx';
import { Table } from '../../ui/Table.tsx';
import { AGENT_LABELS, unitStanding } from '../appearance.ts';
import styles from './page.module.css';

interface Props {
  units: UnitView[];
  leaders: string[];
  /** Absent for the short table on the progress view. */
  onResolve?: (unit: string) => void;
}

export function UnitTable({ units, leaders, onResolve }: Props): ReactNode {
  return (
    <Table columns={['Unit', 'Status', ...(onResolve ? ['Agent', 'Address'] : []), 'Message']}>
      {units.map((unit) => {
        const { name, agent, pod, ports } = unit;
        const standing = unitStanding(unit);
        return (
          <tr key={name}>
            <th scope="row">
              {name} {leaders.includes(name) && <span className={styles.leader}>Leader</span>}
            </th>
            <td>
              <StatusText {...standing} />
            </td>
            {onResolve && <td>{AGENT_LABELS[agent.state]}</td>}
            {onResolve && <td title={pod?.name}>{[pod?.address ?? '–', ...ports].join(' · ')}</td>}
            <td>
              <div className={styles.message}>
                {standing.message}
                {onResolve && agent.state === 'error' && (
                  <Button size="small" aria-label={`Resolve ${name}`} onPress={() => onResolve(name)}>
                    Resolve
                  </Button>
                )}
              </div>
            </td>
          </tr>
        );
      })}
    </Table>
  );
}
