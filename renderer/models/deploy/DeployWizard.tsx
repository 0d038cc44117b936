import type { ReactNode } from 'react';
import type { Deployable, PickedBundle } from '../../../shared/common/ipc/models.ts';
import type { ApplicationView } from '../../../shared/common/models/views.ts';
import { useWizardState } from '../../forms/wizard/use-wizard-state.ts';
import { Wizard } from '../../forms/wizard/Wizard.tsx';
import type { OpenModel } from '../LiveModel.tsx';
import { openModel } from '../navigation.ts';
import { Whereabouts } from '../Whereabouts.tsx';
import { BundleReviewStep } from './BundleReviewStep.tsx';
import { CharmStep, type Source } from './CharmStep.tsx';
import { DeployReviewStep } from './DeployReviewStep.tsx';
import { draftFor, type DeployDraft } from './draft.ts';
import { SettingsStep } from './SettingsStep.tsx';

const STEPS = ['Charm', 'Settings', 'Review'] as const;
const BUNDLE_STEPS = ['Charm', 'Review'] as const;

interface State {
  step: (typeof STEPS)[number];
  source: Source;
  draft?: DeployDraft;
  isEdited?: boolean;
}

/** A refresh starts from where the application's charm came from. */
function firstSource(wanted: ApplicationView['wanted']): Source {
  const origin = wanted?.origin;
  if (origin && 'charmhub' in origin)
    return { place: 'charmhub', store: { name: origin.charmhub, channel: origin.channel } };
  return { place: 'computer', store: { name: wanted?.charm.name } };
}

/** Deploys a charm or a bundle, or moves the application named by `refreshing` to another version of its charm. */
export function DeployWizard({ model, refreshing }: { model: OpenModel; refreshing?: string }): ReactNode {
  const application = model.applications.find(({ name }) => name === refreshing);
  const [{ step, source, draft }, set] = useWizardState<State>(
    () => ({ step: 'Charm', source: firstSource(application?.wanted) }),
    ({ isEdited = false }) => isEdited,
  );
  const goToStep = (to: State['step']): void => set({ step: to });
  const { place, local } = source;
  const bundle: PickedBundle | undefined = place === 'computer' && local && !('info' in local) ? local : undefined;
  const onCancel = (): void => openModel(model.ref);

  function goOnWith(chosen: Deployable): void {
    const isNew = JSON.stringify(chosen) !== JSON.stringify(draft?.charm);
    if ('info' in chosen && isNew) set({ draft: draftFor(chosen, application), isEdited: false });
    goToStep('info' in chosen ? 'Settings' : 'Review');
  }

  return (
    <Wizard
      title={refreshing ? `Refresh ${refreshing}` : `Deploy a ${bundle ? 'bundle' : 'charm'}`}
      subtitle={<Whereabouts modelRef={model.ref} server={model.server} />}
      steps={bundle ? BUNDLE_STEPS : STEPS}
      current={step}
      goToStep={goToStep}
    >
      {step === 'Charm' && (
        <CharmStep
          source={source}
          versionOf={application?.wanted?.charm.name}
          onChange={(change) => set({ source: { ...source, ...change } })}
          onCancel={onCancel}
          onNext={goOnWith}
        />
      )}
      {draft && step === 'Settings' && (
        <SettingsStep
          draft={draft}
          applications={model.applications}
          onChange={(change) => set({ draft: { ...draft, ...change }, isEdited: true })}
          onCancel={onCancel}
          onBack={() => goToStep('Charm')}
          onNext={() => goToStep('Review')}
        />
      )}
      {bundle && step === 'Review' && (
        <BundleReviewStep model={model} bundle={bundle} onCancel={onCancel} onBack={() => goToStep('Charm')} />
      )}
      {!bundle && draft && step === 'Review' && (
        <DeployReviewStep model={model} draft={draft} onCancel={onCancel} onBack={() => goToStep('Settings')} />
      )}
    </Wizard>
  );
}
