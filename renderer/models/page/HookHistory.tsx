import { ChevronRight, History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from 'react-aria-components/Button';
import type { HookRun } from '../../../shared/common/models/records.ts';
import type { UnitView } from '../../../shared/common/models/views.ts';
import { Select } from '../../fields/Select.tsx';
import { Card } from '../../ui/Card.tsx';
import disclosure from '../../ui/Disclosure.module.css';
import { Empty } from '../../ui/Empty.tsx';
import { formatDuration, formatMoment } from '../../ui/format.ts';
import { StatusText } from '../../ui/Status.tsx';
import { Table } from '../../ui/Table.tsx';
import { HOOK_APPEARANCE } from '../appearance.ts';
import styles from './page.module.css';

const ALL_UNITS = '*';
const MAX_ROWS = 200;
const COLUMNS = ['Hook', 'Outcome', 'Unit', 'Started', 'Took'];

export function HookHistory({ units }: { units: UnitView[] }): ReactNode {
  const [chosen, setChosen] = useState<unknown>();
  const only = units.find(({ name }) => name === chosen);
  if (units.every(({ history }) => history.length === 0))
    return (
      <Empty icon={History} title="No hook has run yet" text="Each unit’s recent hooks and actions appear here." />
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
        {hooks.map((hook) => (
          <HookRow key={`${hook.unit} ${hook.name} ${hook.startedAt}`} {...hook} />
        ))}
      </Table>
    </Card>
  );
}

/** A failed hook opens to show its last lines. */
function HookRow({ name, unit, outcome, startedAt, durationMs, logTail = [] }: HookRun & { unit: string }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <tr>
        <th scope="row">
          {logTail.length > 0 ? (
            <Button className={disclosure.trigger} aria-expanded={isOpen} onPress={() => setIsOpen(!isOpen)}>
              <ChevronRight aria-hidden />
              {name}
            </Button>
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
      {isOpen && (
        <tr>
          <td colSpan={COLUMNS.length}>
            <pre className={styles.tail}>{logTail.join('\n')}</pre>
          </td>
        </tr>
      )}
    </>
  );
}
