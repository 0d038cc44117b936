import type { ReactNode } from 'react';
import type { UpgradePlan } from '../../../shared/common/models/upgrade.ts';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import type { RequestBody } from '../../../shared/common/requests.ts';
import { Refusal } from '../../forms/Refusal.tsx';
import { Facts, Part } from '../../forms/Review.tsx';
import { StepForm, type Exits } from '../../forms/wizard/StepForm.tsx';
import { useQuery } from '../../state/use-query.ts';
import { Button } from '../../ui/Button.tsx';
import { Placeholder } from '../../ui/Card.tsx';
import { formatCount } from '../../ui/format.ts';
import { Notice } from '../../ui/Notice.tsx';
import { EquivalentCommand } from '../forms/EquivalentCommand.tsx';
import { showProgress, useStarter } from '../runs.ts';
import styles from './PlanStep.module.css';

const DOWNGRADE_RISK = 'An older agent may not read what a newer one stored.';

interface Props extends Exits {
  modelRef: ModelRef;
  request: RequestBody<'upgrade-model' | 'upgrade-operator'>;
  onAllowDowngrade: () => void;
}

export function PlanStep({ modelRef, request, onAllowDowngrade, ...exits }: Props): ReactNode {
  const { result, value: plan, failure: planFailure } = useQuery('model.plan', { ...request, ref: modelRef });
  const { start, isPending, refusal } = useStarter(modelRef, showProgress);
  const failure = planFailure ?? refusal;
  const verb = plan?.changes.length === 0 ? 'Check its pods' : plan?.downgrade ? 'Downgrade' : 'Upgrade';

  return (
    <StepForm
      {...exits}
      title="Review the plan"
      intro="If the new version does not come up, Slipway rolls back and tells you why."
      next={{ children: verb, isPending, isDisabled: !plan }}
      onNext={() => void start(request)}
    >
      {!result && <Placeholder>Working out the plan…</Placeholder>}
      {failure?.code === 'downgrade' ? (
        <Notice
          tone="warn"
          title={failure.message}
          actions={<Button onPress={onAllowDowngrade}>Allow downgrade</Button>}
        >
          <p>{DOWNGRADE_RISK}</p>
        </Notice>
      ) : (
        <Refusal title="This upgrade cannot be made" failure={failure} />
      )}
      {plan && (
        <>
          <Plan plan={plan} />
          <EquivalentCommand modelRef={modelRef} request={request} />
        </>
      )}
    </StepForm>
  );
}

function Plan({ plan }: { plan: UpgradePlan }): ReactNode {
  const { application, model, fromVersion, toVersion, server, downgrade, notes, changes } = plan;
  return (
    <>
      <Facts
        facts={{
          [application ? 'Application' : 'Model']: application ?? model,
          From: fromVersion,
          To: toVersion,
          Server: server,
        }}
      />
      {downgrade && <Notice tone="warn" title={`This is a downgrade. ${DOWNGRADE_RISK}`} />}
      {notes.map((note) => (
        <Notice key={note} tone="info" title={note} />
      ))}
      {changes.length === 0 ? (
        <Notice tone="good" title={`It is at ${toVersion} already, so there is nothing to change`} />
      ) : (
        <Part title="Changes, in order">
          <ol className={styles.changes}>
            {changes.map(({ role, kind, name, fromImage, toImage, baseImage, pods }) => (
              <li key={role}>
                <div>
                  <p>
                    <strong>
                      {kind} {name}
                    </strong>
                    <span>
                      The {role} · replaces {formatCount(pods, 'pod')}
                    </span>
                  </p>
                  <dl>
                    <dt>From</dt>
                    <dd>
                      <code>{fromImage ?? 'no agent'}</code>
                    </dd>
                    <dt>To</dt>
                    <dd>
                      <code>{baseImage ? `${toImage}, running on ${baseImage}` : toImage}</code>
                    </dd>
                  </dl>
                </div>
              </li>
            ))}
          </ol>
        </Part>
      )}
    </>
  );
}
