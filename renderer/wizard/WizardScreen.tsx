import { FileUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePlatform } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { Page } from '../ui/Page.tsx';
import { AccountStep } from './AccountStep.tsx';
import { ChecksStep } from './ChecksStep.tsx';
import { DetailsStep } from './DetailsStep.tsx';
import { goToStep, loadAnswers, useDraft } from './draft.ts';
import { PlatformStep } from './PlatformStep.tsx';
import { ReviewStep } from './ReviewStep.tsx';
import { Stepper } from './Stepper.tsx';
import { stepsOf } from './steps.ts';
import styles from './WizardScreen.module.css';

export function WizardScreen(): ReactNode {
  const { step, answers, loads } = useDraft();
  const platform = usePlatform(answers?.platform);
  if (!answers) return null;

  return (
    <div className={styles.wizard}>
      <Page
        title="New cluster"
        actions={
          <Button icon={FileUp} onPress={loadAnswers}>
            Load answers
          </Button>
        }
      >
        <Stepper steps={stepsOf(platform)} goToStep={goToStep} current={platform ? step : 'Platform'} />
        {(!platform || step === 'Platform') && <PlatformStep chosen={answers.platform} />}
        {platform && step === 'Account' && <AccountStep key={loads} answers={answers} platform={platform} />}
        {platform && step === 'Details' && <DetailsStep key={loads} answers={answers} platform={platform} />}
        {platform && step === 'Checks' && <ChecksStep answers={answers} platform={platform} />}
        {platform && step === 'Review' && <ReviewStep answers={answers} platform={platform} />}
      </Page>
    </div>
  );
}
