import type { ReactNode } from 'react';
import type { WorkerReport } from '../../../shared/common/models/records.ts';
import type { ApplicationView, ModelSummary } from '../../../shared/common/models/views.ts';
import { Card } from '../../ui/Card.tsx';
import { StatusText } from '../../ui/Status.tsx';
import { Table } from '../../ui/Table.tsx';
import { operatorAppearance, WORKER_APPEARANCE } from '../appearance.ts';
import type { OpenModel } from '../LiveModel.tsx';
import styles from './page.module.css';

export function Operators({ model: { summary, applications } }: { model: OpenModel }): ReactNode {
  return (
    <>
      <Card title="Operators">
        <OperatorTable summary={summary} applications={applications} showImages />
      </Card>
      {applications.map(
        ({ name, status }) =>
          status &&
          status.engine.length > 0 && (
            <EngineReport key={name} name={name} version={status.agentVersion} workers={status.engine} />
          ),
      )}
    </>
  );
}

export function OperatorTable(props: {
  summary: ModelSummary;
  applications: ApplicationView[];
  showImages?: boolean;
}): ReactNode {
  const { summary, applications, showImages } = props;
  const operators = [
    { ...summary, name: 'Model operator', image: summary.operatorImage, problem: undefined },
    ...applications.map(({ name, madeBy, operator }) => ({ name, madeBy, ...operator })),
  ];
  return (
    <div className={showImages ? styles.report : undefined}>
      <Table columns={['Name', 'Status', 'Version', ...(showImages ? ['Made by', 'Image'] : [])]}>
        {operators.map((operator) => (
          <tr key={operator.name}>
            <th scope="row">{operator.name}</th>
            <td>
              <StatusText {...operatorAppearance(operator)} />
              {operator.problem && <p className={styles.soft}>{operator.problem}</p>}
            </td>
            <td>{operator.version}</td>
            {showImages && <td>{operator.madeBy === 'juju' ? 'Juju' : 'Slipway'}</td>}
            {showImages && (
              <td>
                <code className={styles.message}>{operator.image}</code>
              </td>
            )}
          </tr>
        ))}
      </Table>
    </div>
  );
}

function EngineReport({
  name,
  version,
  workers,
}: {
  name: string;
  version: string;
  workers: WorkerReport[];
}): ReactNode {
  const started = workers.filter(({ state }) => state === 'started').length;
  return (
    <Card
      title={`Dependency engine of ${name}`}
      aside={`Agent ${version} · ${started} of ${workers.length} workers started`}
    >
      <div className={styles.report}>
        <Table columns={['Worker', 'State', 'Starts', 'Depends on']}>
          {workers.map(({ name: worker, state, startCount, inputs, error }) => (
            <tr key={worker}>
              <th scope="row">{worker}</th>
              <td>
                <StatusText {...WORKER_APPEARANCE[state]} />
              </td>
              <td>{startCount}</td>
              <td>
                <p className={styles.soft}>{inputs.join(', ') || '–'}</p>
                {error && <p className={styles.error}>{error}</p>}
              </td>
            </tr>
          ))}
        </Table>
      </div>
    </Card>
  );
}
