import type { ReactNode } from 'react';
import { StepForm, type StepProps } from '../forms/wizard/StepForm.tsx';
import { usePlatform } from '../state/app.ts';
import { goHome } from '../state/route.ts';
import { showToast } from '../state/toasts.ts';
import { FailureNotice } from '../ui/Notice.tsx';
import { discardDraft, goToStep, openWizard, useDraft } from './draft.ts';
import { stepsOf } from './steps.ts';

/** One page of the wizard for a new cluster. */
export function StepFrame(props: StepProps): ReactNode {
  const { step, answers, loadFailure } = useDraft();
  const steps = stepsOf(usePlatform(answers?.platform));
  const previous = steps[steps.indexOf(step) - 1];
  const notice = loadFailure && <FailureNotice title="That answers file cannot be used" failure={loadFailure} />;
  return <StepForm {...props} notice={notice} onBack={previous && (() => goToStep(previous))} onCancel={cancel} />;
}

/** A cloud's form is long, so one click must not lose it for good. */
function cancel(): void {
  const draft = useDraft.getState();
  goHome();
  discardDraft();
  if (!draft.answers?.name && Object.keys(draft.answers?.variables ?? {}).length === 0) return;
  const undo = (): void => {
    useDraft.setState(draft, true);
    openWizard();
  };
  showToast({ tone: 'good', title: 'Your answers are discarded', action: { label: 'Undo', run: undo } });
}
