import { useState, type ReactNode } from 'react';
import type { RequestBody } from '../../../shared/common/requests.ts';
import { Wizard } from '../../forms/wizard/Wizard.tsx';
import type { OpenModel } from '../LiveModel.tsx';
import { openModel } from '../navigation.ts';
import { Whereabouts } from '../Whereabouts.tsx';
import { PlanStep } from './PlanStep.tsx';
import { requestFor, VersionStep } from './VersionStep.tsx';

const STEPS = ['Version', 'Plan'] as const;

export function UpgradeWizard({ model, application }: { model: OpenModel; application?: string }): ReactNode {
  const [step, goToStep] = useState<(typeof STEPS)[number]>('Version');
  const [request, setRequest] = useState<RequestBody<'upgrade-model' | 'upgrade-operator'>>(() =>
    requestFor(model, application),
  );
  const onCancel = (): void => openModel(model.ref);

  return (
    <Wizard
      title="Upgrade an operator"
      subtitle={<Whereabouts modelRef={model.ref} server={model.server} />}
      steps={STEPS}
      current={step}
      goToStep={goToStep}
    >
      {step === 'Version' ? (
        <VersionStep
          model={model}
          request={request}
          onChange={setRequest}
          onCancel={onCancel}
          onNext={() => goToStep('Plan')}
        />
      ) : (
        <PlanStep
          modelRef={model.ref}
          request={{ ...request, version: request.version.trim() }}
          onAllowDowngrade={() => setRequest({ ...request, force: true })}
          onCancel={onCancel}
          onBack={() => goToStep('Version')}
        />
      )}
    </Wizard>
  );
}
