import type { ReactNode } from 'react';
import { applicationOf } from '../../../shared/common/models/names.ts';
import type { ModelView } from '../../../shared/common/models/views.ts';
import type { Operation } from '../../../shared/common/requests.ts';
import { isActive, type RunSnapshot } from '../../../shared/common/runs.ts';
import { Card, Placeholder } from '../../ui/Card.tsx';
import { unitStanding } from '../appearance.ts';
import { OperatorTable } from '../page/Operators.tsx';
import styles from '../page/page.module.css';
import { UnitTable } from '../page/UnitTable.tsx';
import { ActionResults } from './ActionResults.tsx';

const ABOUT_OPERATORS: Operation[] = ['add-model', 'upgrade-model', 'remove-model', 'upgrade-operator'];

function isAbout({ operation, cluster: subject }: RunSnapshot, application: string): boolean {
  if (operation === 'deploy-bundle') return true;
  return subject.split(' and ').some((one) => applicationOf(one) === application);
}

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

  const subjects = applications.filter(({ name }) => isAbout(run, name));
  const units = subjects.flatMap((application) => application.units);
  const leaders = subjects.flatMap(({ status }) => status?.leader ?? []);
  const scale = subjects.reduce((sum, { wanted }) => sum + (wanted?.scale ?? 0), 0);
  const active = units.filter((unit) => unitStanding(unit).tone === 'good').length;
  return (
    <Card title="Units" scrolls aside={subjects.length > 0 && `${active} of ${Math.max(scale, units.length)} active`}>
      {units.length > 0 ? (
        <div className={styles.brief}>
          <UnitTable units={units} leaders={leaders} />
        </div>
      ) : (
        <Placeholder>
          {problem ?? (isComing ? 'Units appear once their agent has started.' : 'There are no units.')}
        </Placeholder>
      )}
    </Card>
  );
}
