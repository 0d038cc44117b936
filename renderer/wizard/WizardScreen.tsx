import { FileUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { Wizard } from '../forms/wizard/Wizard.tsx';
import { usePlatform } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { AccountStep } from './account/AccountStep.tsx';
import { ChecksStep } from './checks/ChecksStep.tsx';
import { DetailsStep } from './details/DetailsStep.tsx';
import { goToStep, loadAnswers, useDraft } from './draft.ts';
import { HostsStep } from './hosts/HostsStep.tsx';
import { PlatformStep } from './platform/PlatformStep.tsx';
import { ReviewStep } from './review/ReviewStep.tsx';
import { stepsOf } from './steps.ts';

export function WizardScreen(): ReactNode {
  const { step, answers, loads } = useDraft();
  const platform = usePlatform(answers?.platform);
  if (!answers) return null;

  return (
    <Wizard
      title="New cluster"
      actions={
        <Button icon={FileUp} onPress={loadAnswers}>
          Load answers
        </Button>
      }
      steps={stepsOf(platform)}
      goToStep={goToStep}
      current={platform ? step : 'Platform'}
    >
      {(!platform || step === 'Platform') && <PlatformStep chosen={answers.platform} />}
      {platform && step === 'Account' && <AccountStep key={loads} answers={answers} platform={platform} />}
      {platform && step === 'Hosts' && <HostsStep key={loads} answers={answers} />}
      {platform && step === 'Details' && <DetailsStep key={loads} answers={answers} platform={platform} />}
      {platform && step === 'Checks' && <ChecksStep answers={answers} platform={platform} />}
      {platform && step === 'Review' && <ReviewStep answers={answers} platform={platform} />}
    </Wizard>
  );
}
