import type { ReactNode } from 'react';
import { applicationOf } from '../../../shared/models/names.ts';
import type { ModelView } from '../../../shared/models/views.ts';
import { isActive, type Operation, type RunSnapshot } from '../../../shared/runs.ts';
import { Card, Placeholder } from '../../ui/Card.tsx';
import { unitStanding } from '../appearance.ts';
import { OperatorTable } from '../page/Operators.tsx';
import styles from '../page/page.module.css';
import { UnitTable } from '../page/UnitTable.tsx';
import { ActionResults } from './ActionResults.tsx';

const ABOUT_OPERATORS: Operation[] = ['add-model', 'upgrade-model', 'remove-model', 'upgrade-operator'];

/** What the run works on, as the cluster has it now. */
export function SubjectCard({ run, view }: { run: RunSnapshot; view: ModelView | undefined }): ReactNode {
  const { model, applications = [], problem } = view ?? {};
  const isComing = isActive(run.status) && !run.operation.startsWith('remove');

  if (run.operation === 'run-action')
    return (
      <Card title="Action" scrolls>
        <div className={styles.results}>
          <ActionResults run={run} />
        </div>
      </Card>
    );

  if (ABOUT_OPERATORS.includes(run.operation))
    return (
      <Card title="Operators" scrolls>
        {model ? (
          <OperatorTable summary={model} applications={applications} />
        ) : (
          <Placeholder>
            {problem ?? (isComing ? 'The model operator appears here once it is made.' : 'There are no operators.')}
          </Placeholder>
        )}
      </Card>
    );

  const { units = [], status, wanted } = applications.find(({ name }) => name === applicationOf(run.cluster)) ?? {};
  const active = units.filter((unit) => unitStanding(unit).tone === 'good').length;
  return (
    <Card title="Units" scrolls aside={wanted && `${active} of ${Math.max(wanted.scale, units.length)} active`}>
      {units.length > 0 ? (
        <div className={styles.brief}>
          <UnitTable units={units} leader={status?.leader} />
        </div>
      ) : (
        <Placeholder>
          {problem ?? (isComing ? 'Units appear once the operator has started.' : 'There are no units.')}
        </Placeholder>
      )}
    </Card>
  );
}
