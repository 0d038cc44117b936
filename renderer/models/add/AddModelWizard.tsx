import type { ReactNode } from 'react';
import { useWizardState } from '../../forms/wizard/use-wizard-state.ts';
import { Wizard } from '../../forms/wizard/Wizard.tsx';
import { useSettings } from '../../state/settings.ts';
import { showModels } from '../navigation.ts';
import type { TargetChoice } from '../targets.ts';
import { ClusterStep } from './ClusterStep.tsx';
import { BLANK, type ModelDraft } from './draft.ts';
import { ModelDetailsStep } from './ModelDetailsStep.tsx';
import { ModelReviewStep } from './ModelReviewStep.tsx';

const STEPS = ['Cluster', 'Details', 'Review'] as const;

interface State {
  step: (typeof STEPS)[number];
  cluster?: TargetChoice & { takesImages: boolean };
  draft: ModelDraft;
}

export function AddModelWizard(): ReactNode {
  const [{ step, cluster, draft }, set] = useWizardState<State>(
    () => ({ step: 'Cluster', draft: BLANK }),
    (state) => state.draft.name !== '',
  );
  const goToStep = (to: State['step']): void => set({ step: to });
  const changeDraft = (change: Partial<ModelDraft>): void => set({ draft: { ...draft, ...change } });
  const usual = useSettings(({ values }) => values['image-repository'] ?? '');
  const subtitle =
    cluster && step !== 'Cluster' ? (
      <>
        On {cluster.name} · <code>{cluster.server}</code>
      </>
    ) : (
      'A namespace in which charms run, with an operator of its own.'
    );

  return (
    <Wizard title="Add model" subtitle={subtitle} steps={STEPS} current={step} goToStep={goToStep}>
      {step === 'Cluster' && (
        <ClusterStep
          onCancel={showModels}
          onNext={(chosen) => {
            set({ cluster: chosen });
            if (['', usual].includes(draft.repository)) changeDraft({ repository: chosen.takesImages ? '' : usual });
            goToStep('Details');
          }}
        />
      )}
      {cluster && step === 'Details' && (
        <ModelDetailsStep
          takesImages={cluster.takesImages}
          draft={draft}
          onChange={changeDraft}
          onCancel={showModels}
          onBack={() => goToStep('Cluster')}
          onNext={() => goToStep('Review')}
        />
      )}
      {cluster && step === 'Review' && (
        <ModelReviewStep cluster={cluster} draft={draft} onCancel={showModels} onBack={() => goToStep('Details')} />
      )}
    </Wizard>
  );
}
