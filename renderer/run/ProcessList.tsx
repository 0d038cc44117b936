import type { ReactNode } from 'react';
import type { ProcessHealth } from '../../shared/common/runs.ts';
import { formatCount } from '../ui/format.ts';
import { StatusText } from '../ui/Status.tsx';
import { PROCESS_APPEARANCE } from './appearance.ts';
import styles from './ProcessList.module.css';

export function ProcessList({ processes }: { processes: ProcessHealth[] }): ReactNode {
  const stoppedLast = processes.toSorted((a, b) => Number(a.state === 'stopped') - Number(b.state === 'stopped'));
  return (
    <ul className={styles.processes}>
      {stoppedLast.map(({ name, state, restarts, detail }) => {
        const notes = [restarts > 0 && formatCount(restarts, 'restart'), state !== 'starting' && detail].filter(
          Boolean,
        );
        return (
          <li key={name} className={styles.process}>
            <code title={name}>{name}</code>
            <StatusText {...PROCESS_APPEARANCE[state]} />
            {notes.length > 0 && <p>{notes.join(' · ')}</p>}
          </li>
        );
      })}
    </ul>
  );
}
