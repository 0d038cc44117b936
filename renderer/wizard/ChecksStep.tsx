import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Answers } from '../../shared/answers.ts';
import type { CheckResult } from '../../shared/checks.ts';
import { Button } from '../ui/Button.tsx';
import { formatCount } from '../ui/format.ts';
import { FailureNotice } from '../ui/Notice.tsx';
import { CheckList } from './CheckList.tsx';
import { changeAnswers, goToStep } from './draft.ts';
import { StepFrame } from './StepFrame.tsx';
import { useVerdict } from './use-verdict.ts';

export function ChecksStep({ answers }: { answers: Answers }): ReactNode {
  const { result, isCurrent, askAgain } = useVerdict('answers.check', answers);
  const checks = result?.ok ? result.value : undefined;
  const canGoOn = isCurrent && checks !== undefined && checks.every(({ status }) => status !== 'block');

  return (
    <StepFrame
      title="Check this machine"
      intro={isCurrent ? summarize(checks) : 'Looking at this machine…'}
      aside={
        <Button icon={RotateCw} isPending={!isCurrent} onPress={askAgain}>
          Check again
        </Button>
      }
      next={{ isDisabled: !canGoOn }}
      onNext={() => goToStep('Review')}
    >
      {result?.ok === false && <FailureNotice title="The checks could not run" failure={result.failure} />}
      {checks && <CheckList checks={checks} onAlternative={changeAnswers} />}
    </StepFrame>
  );
}

function summarize(checks: CheckResult[] | undefined): string {
  if (!checks) return 'Fix the cause below, then check again.';
  const blocks = checks.filter(({ status }) => status === 'block').length;
  const warnings = checks.filter(({ status }) => status === 'warn').length;
  if (blocks > 0) return `${formatCount(blocks, 'problem')} must be fixed before the cluster can be created.`;
  if (warnings > 0) return `This machine is ready, with ${formatCount(warnings, 'warning')} worth reading.`;
  return 'This machine is ready. Every check passed.';
}
