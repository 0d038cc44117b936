import { useState, type ReactNode } from 'react';
import type { PickedBundle } from '../../../shared/common/ipc/models.ts';
import type { BundlePlan, PlannedApplication } from '../../../shared/common/models/bundle.ts';
import type { RequestBody } from '../../../shared/common/requests.ts';
import { Checkbox } from '../../fields/Checkbox.tsx';
import { BoxedTable } from '../../forms/BoxedTable.tsx';
import { Bullets } from '../../forms/Bullets.tsx';
import { Refusal } from '../../forms/Refusal.tsx';
import { Part } from '../../forms/Review.tsx';
import { StepForm, type Exits } from '../../forms/wizard/StepForm.tsx';
import { useQuery } from '../../state/use-query.ts';
import { Button } from '../../ui/Button.tsx';
import { FailureNotice, Notice } from '../../ui/Notice.tsx';
import { StatusText } from '../../ui/Status.tsx';
import { EquivalentCommand } from '../forms/EquivalentCommand.tsx';
import type { OpenModel } from '../LiveModel.tsx';
import { showProgress, useStarter } from '../runs.ts';

export function BundleReviewStep({
  model,
  bundle,
  ...exits
}: Exits & { model: OpenModel; bundle: PickedBundle }): ReactNode {
  const { result, value: plan, refetch } = useQuery('bundle.plan', { ref: model.ref, path: bundle.path });
  const [trust, setTrust] = useState(false);
  const { start, isPending, refusal } = useStarter(model.ref, showProgress);
  const asking = plan?.applications.filter((one) => one.trust).map(({ name }) => name) ?? [];
  const isReady = plan !== undefined && (trust || asking.length === 0);
  const request: RequestBody<'deploy-bundle'> = { operation: 'deploy-bundle', bundle: bundle.path, trust };

  return (
    <StepForm
      {...exits}
      title={`Review and deploy ${bundle.name}`}
      intro={plan?.description || 'Slipway deploys its applications, relates them, and waits until all have settled.'}
      next={{ children: 'Deploy', isPending, isDisabled: !isReady }}
      onNext={() => void start(request)}
    >
      <Refusal title="Nothing was changed" failure={refusal} />
      {!result && <Notice tone="busy" title="Reading the bundle and its charms" />}
      {result?.ok === false && (
        <FailureNotice
          title="That bundle cannot be deployed"
          failure={result.failure}
          actions={<Button onPress={refetch}>Read it again</Button>}
        />
      )}
      {asking.length > 0 && (
        <Checkbox
          label={`Trust ${asking.join(', ')} with the whole cluster`}
          help="The bundle asks for this. Go on only if you trust whoever wrote those charms."
          isSelected={trust}
          onChange={setTrust}
        />
      )}
      {plan && <Contents plan={plan} />}
      {plan && <EquivalentCommand modelRef={model.ref} request={request} />}
    </StepForm>
  );
}

function Change({ exists }: { exists: boolean }): ReactNode {
  return exists ? <StatusText tone="idle" label="Already there" /> : <StatusText tone="info" label="New" />;
}

function charmOf({ charm, channel, revision }: PlannedApplication): string {
  return [charm, channel, revision !== undefined && `revision ${revision}`].filter(Boolean).join(' · ');
}

function Contents({ plan: { applications, relations, notes } }: { plan: BundlePlan }): ReactNode {
  return (
    <>
      <Part title="Applications">
        <BoxedTable
          columns={['Name', 'Charm', 'Units', 'Change']}
          rows={applications.map((one) => [one.name, charmOf(one), one.units, <Change key="" exists={one.exists} />])}
        />
      </Part>
      {relations.length > 0 && (
        <Part title="Relations">
          <BoxedTable
            columns={['Provider', 'Requirer', 'Change']}
            rows={relations.map(({ endpoints, exists }) => [...endpoints, <Change key="" exists={exists} />])}
          />
        </Part>
      )}
      {notes.length > 0 && (
        <Notice tone="info" title="About this bundle">
          <Bullets items={notes} />
        </Notice>
      )}
    </>
  );
}
