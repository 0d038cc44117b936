import type { ReactNode } from 'react';
import { masked } from '../../../shared/common/masking.ts';
import { formatStorage } from '../../../shared/common/models/storage-choices.ts';
import type { RequestBody } from '../../../shared/common/requests.ts';
import { BoxedTable } from '../../forms/BoxedTable.tsx';
import { Refusal } from '../../forms/Refusal.tsx';
import { Facts, Part } from '../../forms/Review.tsx';
import { StepForm, type Exits } from '../../forms/wizard/StepForm.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { EquivalentCommand } from '../forms/EquivalentCommand.tsx';
import { filledIn } from '../forms/values.ts';
import type { OpenModel } from '../LiveModel.tsx';
import { showProgress, useStarter } from '../runs.ts';
import { deployRequest, type DeployDraft } from './draft.ts';

function changedSettings(request: RequestBody<'deploy' | 'refresh'>): [name: string, text: string][] {
  const { config = {}, resources = {}, baseImage } = request;
  const rows = <Value,>(
    values: Record<string, Value>,
    kind: string,
    text: (value: Value, name: string) => string,
  ): [string, string][] => Object.entries(values).map(([name, value]) => [name + kind, text(value, name)]);
  return [
    ...rows(config, '', (value, name) => masked(name, value) || '""'),
    ...rows(resources, ' (resource)', (given) => {
      if (typeof given === 'string') return given;
      return given.username ? `${given.registrypath}, as ${given.username}` : given.registrypath;
    }),
    ...rows(('storage' in request && request.storage) || {}, ' (storage)', formatStorage),
    ...rows(filledIn({ 'Base image': baseImage ?? '' }), '', String),
  ];
}

export function DeployReviewStep({
  model,
  draft,
  ...exits
}: Exits & { model: OpenModel; draft: DeployDraft }): ReactNode {
  const request = deployRequest(draft);
  const { start, isPending, refusal } = useStarter(model.ref, showProgress);
  const verb = draft.present ? 'Refresh' : 'Deploy';
  const { store } = draft.charm;
  const settings = changedSettings(request);

  return (
    <StepForm
      {...exits}
      title={`Review and ${verb.toLowerCase()}`}
      intro={
        draft.present
          ? 'The units run their upgrade hooks, and their pods are replaced.'
          : 'Slipway starts the charm in the cluster, and waits until its units have settled.'
      }
      next={{ children: verb, isPending }}
      onNext={() => void start(request)}
    >
      <Refusal title="Nothing was changed" failure={refusal} />
      <Facts
        facts={{
          Application: request.application,
          Charm: draft.charm.info.name,
          Charmhub: store && `${store.channel}, revision ${store.revision}`,
          Units: 'units' in request ? request.units : undefined,
          Access: request.trust || draft.present?.trust ? 'Whole cluster' : 'This model',
          Model: model.ref.model,
          Server: model.server,
        }}
      />
      {request.trust && (
        <Notice tone="warn" title="This charm gets full control of the cluster">
          <p>Go on only if you trust whoever wrote it.</p>
        </Notice>
      )}
      {settings.length > 0 && (
        <Part title="Changed settings">
          <BoxedTable
            columns={['Name', 'Value']}
            rows={settings.map(([name, text]) => [name, <code key={name}>{text}</code>])}
          />
        </Part>
      )}
      <EquivalentCommand modelRef={model.ref} request={request} />
    </StepForm>
  );
}
