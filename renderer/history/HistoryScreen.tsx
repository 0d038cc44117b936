import { History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from 'react-aria-components/Button';
import { placeOf, type PastRun } from '../../shared/common/desktop.ts';
import { describeRun } from '../../shared/common/operations.ts';
import { isActive } from '../../shared/common/runs.ts';
import { Checkbox } from '../fields/Checkbox.tsx';
import { Select } from '../fields/Select.tsx';
import { RUN_APPEARANCE } from '../run/appearance.ts';
import { isStalled } from '../run/choose-run.ts';
import { Duration } from '../run/Duration.tsx';
import { navigate } from '../state/route.ts';
import { useTopic } from '../state/use-topic.ts';
import { Placeholder } from '../ui/Card.tsx';
import { Empty } from '../ui/Empty.tsx';
import { formatMoment } from '../ui/format.ts';
import { Page } from '../ui/Page.tsx';
import { StatusText } from '../ui/Status.tsx';
import { Table } from '../ui/Table.tsx';
import styles from './History.module.css';

const EVERYWHERE = 'All clusters and models';

export function HistoryScreen(): ReactNode {
  const runs = useTopic('history', undefined);
  const [chosen, setPlace] = useState(EVERYWHERE);
  const [onlyUnfinished, setOnlyUnfinished] = useState(false);
  if (!runs) return null;

  const places = [EVERYWHERE, ...[...new Set(runs.map(placeOf))].toSorted()];
  const place = places.includes(chosen) ? chosen : EVERYWHERE;
  const shown = runs
    .filter((run) => place === EVERYWHERE || placeOf(run) === place)
    .filter((run) => !onlyUnfinished || isStalled(run));
  const filters = (
    <div className={styles.filters}>
      <Checkbox label="Only failed or unfinished" isSelected={onlyUnfinished} onChange={setOnlyUnfinished} />
      <Select
        aria-label="Where"
        options={places.map((id) => ({ id, label: id }))}
        value={place}
        onChange={(key) => setPlace(String(key))}
      />
    </div>
  );

  return (
    <Page
      title="History"
      subtitle="The last 50 runs of each cluster and model, from this window and the command line."
      actions={runs.length > 0 && filters}
    >
      {runs.length === 0 ? (
        <Empty
          icon={History}
          title="Nothing has run yet"
          text="Creating a cluster or deploying a charm is a run, and appears here with its log."
        />
      ) : (
        <div className={styles.list}>
          {shown.length > 0 ? (
            <Table columns={['Run', 'Where', 'Outcome', 'Started', 'Took']}>
              {shown.map((run) => (
                <Row key={run.id} run={run} />
              ))}
            </Table>
          ) : (
            <Placeholder>No run matches these filters.</Placeholder>
          )}
        </div>
      )}
    </Page>
  );
}

function Row({ run }: { run: PastRun }): ReactNode {
  return (
    <tr className={styles.row}>
      <th scope="row">
        <Button className={styles.open} onPress={() => navigate({ screen: 'past-run', id: run.id })}>
          {describeRun(run)}
        </Button>
      </th>
      <td>{placeOf(run)}</td>
      <td>
        <StatusText {...RUN_APPEARANCE[run.status]} />
      </td>
      <td className={styles.time}>{formatMoment(run.startedAt)}</td>
      <td className={styles.time}>
        <Duration {...run} isRunning={isActive(run.status)} />
      </td>
    </tr>
  );
}
