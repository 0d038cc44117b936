import { History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { UnitStatusRecord } from '../../../shared/models/records.ts';
import { Card } from '../../ui/Card.tsx';
import { Disclosure } from '../../ui/Disclosure.tsx';
import { formatDuration, formatMoment } from '../../ui/format.ts';
import { Select } from '../../ui/Select.tsx';
import { StatusText } from '../../ui/Status.tsx';
import { Table } from '../../ui/Table.tsx';
import { HOOK_APPEARANCE } from '../appearance.ts';
import { Empty } from '../Empty.tsx';
import styles from './page.module.css';

const ALL_UNITS = '*';
const MAX_ROWS = 200;
const COLUMNS = ['Hook', 'Outcome', 'Unit', 'Started', 'Took'];

export function HookHistory({ units }: { units: UnitStatusRecord[] }): ReactNode {
  const [chosen, setChosen] = useState<unknown>();
  const only = units.find(({ name }) => name === chosen);
  if (units.every(({ history }) => history.length === 0))
    return (
      <Empty icon={History} title="No hook has run yet" text="Each unit's recent hooks and actions appear here." />
    );

  const hooks = (only ? [only] : units)
    .flatMap(({ name, history }) => history.map((hook) => ({ ...hook, unit: name })))
    .toSorted((a, b) => b.startedAt - a.startedAt)
    .slice(0, MAX_ROWS);
  const filter = (
    <Select
      aria-label="Unit"
      size="small"
      options={[{ id: ALL_UNITS, label: 'All units' }, ...units.map(({ name }) => ({ id: name, label: name }))]}
      value={only?.name ?? ALL_UNITS}
      onChange={setChosen}
    />
  );
  return (
    <Card title="Recent hooks and actions" aside={filter}>
      <Table columns={COLUMNS}>
        {hooks.map(({ name, unit, outcome, startedAt, durationMs, logTail }) => (
          <tr key={`${unit} ${name} ${startedAt}`}>
            <th scope="row">
              {logTail?.length ? (
                <Disclosure label={name}>
                  <pre className={styles.tail}>{logTail.join('\n')}</pre>
                </Disclosure>
              ) : (
                name
              )}
            </th>
            <td>
              <StatusText {...HOOK_APPEARANCE[outcome]} />
            </td>
            <td>{unit}</td>
            <td className={styles.soft}>{formatMoment(startedAt)}</td>
            <td className={styles.soft}>{formatDuration(durationMs)}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
