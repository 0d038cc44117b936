import { useState, type ReactNode } from 'react';
import { Wizard } from '../../forms/wizard/Wizard.tsx';
import { useSettings } from '../../state/settings.ts';
import { showModels } from '../navigation.ts';
import type { TargetChoice } from '../targets.ts';
import { ClusterStep } from './ClusterStep.tsx';
import { BLANK } from './draft.ts';
import { ModelDetailsStep } from './ModelDetailsStep.tsx';
import { ModelReviewStep } from './ModelReviewStep.tsx';

const STEPS = ['Cluster', 'Details', 'Review'] as const;

/** What is entered stays in memory only, because it may hold a password. */
export function AddModelWizard(): ReactNode {
  const [step, goToStep] = useState<(typeof STEPS)[number]>('Cluster');
  const [cluster, setCluster] = useState<TargetChoice & { isLocal: boolean }>();
  const [draft, setDraft] = useState(BLANK);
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
            setCluster(chosen);
            if (['', usual].includes(draft.repository)) setDraft({ ...draft, repository: chosen.isLocal ? '' : usual });
            goToStep('Details');
          }}
        />
      )}
      {cluster && step === 'Details' && (
        <ModelDetailsStep
          isLocal={cluster.isLocal}
          draft={draft}
          onChange={(change) => setDraft({ ...draft, ...change })}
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
