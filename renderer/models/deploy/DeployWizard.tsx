import { useState, type ReactNode } from 'react';
import type { OpenModel } from '../LiveModel.tsx';
import { openModel } from '../navigation.ts';
import { Whereabouts } from '../Whereabouts.tsx';
import { Wizard } from '../wizard/Wizard.tsx';
import { CharmStep } from './CharmStep.tsx';
import { DeployReviewStep } from './DeployReviewStep.tsx';
import { draftFor, type DeployDraft } from './draft.ts';
import { SettingsStep } from './SettingsStep.tsx';

const STEPS = ['Charm', 'Settings', 'Review'] as const;

/** Deploys a charm, or moves the application named by `refreshing` to another version of its own. */
export function DeployWizard({ model, refreshing }: { model: OpenModel; refreshing?: string }): ReactNode {
  const [step, goToStep] = useState<(typeof STEPS)[number]>('Charm');
  const [draft, setDraft] = useState<DeployDraft>();
  const application = model.applications.find(({ name }) => name === refreshing);
  const onCancel = (): void => openModel(model.ref);

  return (
    <Wizard
      title={refreshing ? `Refresh ${refreshing}` : 'Deploy a charm'}
      subtitle={<Whereabouts modelRef={model.ref} server={model.server} />}
      steps={STEPS}
      current={step}
      goToStep={goToStep}
    >
      {step === 'Charm' && (
        <CharmStep
          charm={draft?.charm}
          versionOf={application?.wanted?.charm.name}
          onChoose={(charm) => setDraft(draftFor(charm, application))}
          onCancel={onCancel}
          onNext={() => goToStep('Settings')}
        />
      )}
      {draft && step === 'Settings' && (
        <SettingsStep
          draft={draft}
          applications={model.applications}
          onChange={(change) => setDraft({ ...draft, ...change })}
          onCancel={onCancel}
          onBack={() => goToStep('Charm')}
          onNext={() => goToStep('Review')}
        />
      )}
      {draft && step === 'Review' && (
        <DeployReviewStep model={model} draft={draft} onCancel={onCancel} onBack={() => goToStep('Settings')} />
      )}
    </Wizard>
  );
}
