import type { ReactNode } from 'react';
import { AGENT_VERSION } from '../../../shared/common/models/agent-image.ts';
import { BoxedTable } from '../../forms/BoxedTable.tsx';
import { Refusal } from '../../forms/Refusal.tsx';
import { Facts, Part } from '../../forms/Review.tsx';
import { StepForm, type Exits } from '../../forms/wizard/StepForm.tsx';
import { EquivalentCommand } from '../forms/EquivalentCommand.tsx';
import { showProgress, useStarter } from '../runs.ts';
import type { TargetChoice } from '../targets.ts';
import { addRequest, type ModelDraft } from './draft.ts';

export function ModelReviewStep(props: Exits & { cluster: TargetChoice; draft: ModelDraft }): ReactNode {
  const { cluster, draft, ...exits } = props;
  const ref = { target: cluster.target, model: draft.name };
  const request = addRequest(draft);
  const { start, isPending, refusal } = useStarter(ref, showProgress);
  const { repository, credentials, skipPush, storageClass } = request;
  const images = repository
    ? `${skipPush ? 'Already in' : 'Pushed to'} ${repository}`
    : 'Loaded straight into the cluster';

  return (
    <StepForm
      {...exits}
      title="Review and add"
      intro="Slipway checks your rights first. If anything fails, it puts the cluster back as it was."
      next={{ children: 'Add model', isPending }}
      onNext={() => void start(request)}
    >
      <Refusal title="The model cannot be added" failure={refusal} />
      <Facts
        facts={{
          Name: draft.name,
          Cluster: cluster.name,
          Server: cluster.server,
          'Registry user': credentials?.username,
          'Storage class': storageClass,
        }}
      />
      <Part title="What it adds">
        <BoxedTable
          columns={['Part', 'Details']}
          rows={[
            ['Namespace', `${draft.name}, unless it is there already`],
            ['Model operator', `Version ${AGENT_VERSION}, with its Service, its keys and a volume for charms`],
            ['Cluster-wide', 'A ClusterRole with its binding, and an admission webhook for this model'],
            ['Images', images],
          ]}
        />
      </Part>
      <EquivalentCommand modelRef={ref} request={request} />
    </StepForm>
  );
}
