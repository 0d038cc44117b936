import type { ReactNode } from 'react';
import { StepForm, type StepProps } from '../forms/wizard/StepForm.tsx';
import { usePlatform } from '../state/app.ts';
import { goHome } from '../state/route.ts';
import { FailureNotice } from '../ui/Notice.tsx';
import { cancelDraft, goToStep, useDraft } from './draft.ts';
import { stepsOf } from './steps.ts';

/** One page of the wizard for a new cluster. */
export function StepFrame(props: StepProps): ReactNode {
  const { step, answers, loadFailure } = useDraft();
  const steps = stepsOf(usePlatform(answers?.platform));
  const previous = steps[steps.indexOf(step) - 1];
  const notice = loadFailure && <FailureNotice title="That answers file cannot be used" failure={loadFailure} />;
  return <StepForm {...props} notice={notice} onBack={previous && (() => goToStep(previous))} onCancel={cancel} />;
}

function cancel(): void {
  goHome();
  cancelDraft();
}
