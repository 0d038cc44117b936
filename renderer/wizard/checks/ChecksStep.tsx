import { RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Answers } from '../../../shared/common/answers.ts';
import type { CheckResult, HostKey } from '../../../shared/common/checks.ts';
import type { PlatformInfo } from '../../../shared/common/platforms.ts';
import { Bullets } from '../../forms/Bullets.tsx';
import { FormDialog } from '../../forms/FormDialog.tsx';
import { useSubmit } from '../../forms/use-submit.ts';
import { call } from '../../state/bridge.ts';
import { Button } from '../../ui/Button.tsx';
import { formatCount } from '../../ui/format.ts';
import { FailureNotice, Notice } from '../../ui/Notice.tsx';
import { changeAnswers, goToStep, useDraft } from '../draft.ts';
import { StepFrame } from '../StepFrame.tsx';
import { stepWith } from '../steps.ts';
import { useAnswersQuery } from '../use-answers-query.ts';
import { byHost } from './by-host.ts';
import { CheckList } from './CheckList.tsx';
import { HostKeyDialog } from './HostKeyDialog.tsx';

export function ChecksStep({ answers, platform }: { answers: Answers; platform: PlatformInfo }): ReactNode {
  const { result, isCurrent, refetch } = useAnswersQuery('answers.check', answers);
  const questions = useDraft((draft) => draft.questions);
  const [repairing, setRepairing] = useState<CheckResult>();
  const [hostKey, setHostKey] = useState<HostKey>();
  const checks = result?.ok ? result.value : undefined;
  const canGoOn = isCurrent && checks !== undefined && checks.every(({ status }) => status !== 'block');
  const other = (platform.can.account && 'the account') ?? (platform.can.hosts && 'the hosts');
  const subject = other ? `${other} and this computer` : 'this computer';

  return (
    <>
      <StepFrame
        title={`Check ${subject}`}
        intro={isCurrent ? summarize(checks, other ? 'Everything' : 'This computer') : `Looking at ${subject}…`}
        aside={
          <Button icon={RotateCw} isPending={!isCurrent} onPress={refetch}>
            Check again
          </Button>
        }
        secondary={
          other &&
          isCurrent &&
          !canGoOn && (
            <Button variant="quiet" onPress={() => goToStep('Review', { isBlocked: true })}>
              Review without creating
            </Button>
          )
        }
        next={{ isDisabled: !canGoOn }}
        onNext={() => goToStep('Review')}
      >
        {!result && <Notice tone="busy" title="Running the checks…" />}
        {result?.ok === false && <FailureNotice title="The checks could not run" failure={result.failure} />}
        {checks && (
          <CheckList
            label="Machine checks"
            checks={byHost(checks)}
            onHostKey={setHostKey}
            onAlternative={changeAnswers}
            onRepair={setRepairing}
            onChange={(field) => goToStep(stepWith([field], questions))}
          />
        )}
      </StepFrame>
      {hostKey && (
        <HostKeyDialog
          hostKey={hostKey}
          approve={(key) => call('hosts.approveKey', { answers, ...key })}
          onApproved={refetch}
          onClose={() => setHostKey(undefined)}
        />
      )}
      {repairing && (
        <RepairDialog check={repairing} answers={answers} onTried={refetch} onClose={() => setRepairing(undefined)} />
      )}
    </>
  );
}

function summarize(checks: CheckResult[] | undefined, subject: string): string {
  if (!checks) return 'Fix the cause below, then check again.';
  const blocks = checks.filter(({ status }) => status === 'block').length;
  const warnings = checks.filter(({ status }) => status === 'warn').length;
  if (blocks > 0) return `${formatCount(blocks, 'problem')} must be fixed before the cluster can be created.`;
  if (warnings > 0) return `${subject} is ready, with ${formatCount(warnings, 'warning')} worth reading.`;
  return `${subject} is ready. Every check passed.`;
}

interface Props {
  check: CheckResult;
  answers: Answers;
  /** Called after a failure too, since a failed repair may have created some of its resources. */
  onTried: () => unknown;
  onClose: () => void;
}

/** Lists what a check's repair would create in the account, and asks before creating it. */
function RepairDialog({ check: { id, title, repair }, answers, onTried, onClose }: Props): ReactNode {
  const { submit, isPending, refusal } = useSubmit();
  return (
    <FormDialog
      title={repair?.label ?? title}
      intro="Slipway makes these in your account now. They stay there when the cluster is deleted."
      isWide
      refusal={refusal}
      refusalTitle="The repair did not finish"
      submit={{ children: isPending ? 'Creating…' : 'Create them', isPending }}
      onSubmit={() => submit(call('account.repair', { id, answers }), onClose).then(onTried)}
      onClose={onClose}
    >
      <Bullets items={repair?.creates ?? []} />
    </FormDialog>
  );
}
