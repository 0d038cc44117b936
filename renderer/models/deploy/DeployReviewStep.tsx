import type { ReactNode } from 'react';
import { Notice } from '../../ui/Notice.tsx';
import { StepForm } from '../../wizard/StepFrame.tsx';
import { masked } from '../command.ts';
import { BoxedTable } from '../../forms/BoxedTable.tsx';
import { Refusal } from '../../forms/Refusal.tsx';
import type { OpenModel } from '../LiveModel.tsx';
import { showProgress, useStarter } from '../runs.ts';
import { EquivalentCommand, Facts, Part } from '../wizard/Review.tsx';
import type { Exits } from '../wizard/Wizard.tsx';
import { deployRequest, type DeployDraft } from './draft.ts';

export function DeployReviewStep({
  model,
  draft,
  ...exits
}: Exits & { model: OpenModel; draft: DeployDraft }): ReactNode {
  const request = deployRequest(draft);
  const { start, isPending, refusal } = useStarter(model.ref, showProgress);
  const verb = draft.present ? 'Refresh' : 'Deploy';
  const settings = [
    ...Object.entries(request.config).map(([name, value]): [string, ReactNode] => [
      name,
      <code key={name}>{masked(name, value) || '""'}</code>,
    ]),
    ...Object.entries(request.resources).map(([name, { registrypath, username }]): [string, ReactNode] => [
      `${name} (resource)`,
      <code key={name}>{username ? `${registrypath}, as ${username}` : registrypath}</code>,
    ]),
  ];

  return (
    <StepForm
      {...exits}
      title={`Review and ${verb.toLowerCase()}`}
      intro={
        draft.present
          ? 'The units run their upgrade hooks, and their pods are replaced.'
          : "Slipway starts the charm's operator in the cluster, and waits until its units have settled."
      }
      next={{ children: verb, isPending }}
      onNext={() => void start(request)}
    >
      <Refusal title="Nothing was changed" failure={refusal} />
      <Facts
        facts={{
          Application: request.application,
          Charm: draft.charm.info.name,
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
          <BoxedTable columns={['Name', 'Value']} rows={settings} />
        </Part>
      )}
      <EquivalentCommand modelRef={model.ref} request={request} />
    </StepForm>
  );
}
