import { PackagePlus, RotateCw } from 'lucide-react';
import { useTransition, type ReactNode } from 'react';
import type { Failure } from '../../../shared/common/errors.ts';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import type { Operation } from '../../../shared/common/requests.ts';
import type { RunSnapshot } from '../../../shared/common/runs.ts';
import { Button } from '../../ui/Button.tsx';
import { formatDuration } from '../../ui/format.ts';
import { FailureNotice, Notice } from '../../ui/Notice.tsx';
import { openDeploy, openModel, showModels } from '../navigation.ts';
import { retryModelRun } from '../runs.ts';

/** How a model's run ended, and what to do next. */
export function ModelOutcome({
  run,
  modelRef,
  exists,
}: {
  run: RunSnapshot;
  modelRef: ModelRef;
  exists: boolean;
}): ReactNode {
  const [isRetrying, startRetry] = useTransition();
  const succeeded = run.status === 'succeeded';
  const isThere = succeeded ? run.operation !== 'remove-model' : exists;
  const leadsToDeploy = succeeded && run.operation === 'add-model';
  const main = { variant: 'primary', 'data-next-action': true } as const;
  const leave = (
    <Button {...(succeeded && !leadsToDeploy && main)} onPress={isThere ? () => openModel(modelRef) : showModels}>
      {isThere ? 'Open model' : 'Back to models'}
    </Button>
  );

  if (succeeded) {
    const actions = (
      <>
        {leave}
        {leadsToDeploy && (
          <Button {...main} icon={PackagePlus} onPress={() => openDeploy(modelRef)}>
            Deploy a charm
          </Button>
        )}
      </>
    );
    const took = formatDuration((run.endedAt ?? run.startedAt) - run.startedAt);
    return <Notice tone="good" title={`Done in ${took}`} actions={actions} />;
  }

  const actions = (
    <>
      {leave}
      <Button {...main} icon={RotateCw} isPending={isRetrying} onPress={() => startRetry(() => retryModelRun(run.id))}>
        Retry
      </Button>
    </>
  );
  if (run.failure)
    return (
      <FailureNotice title="What went wrong" failure={withWindowRemedy(run.failure, run.operation)} actions={actions} />
    );
  return (
    <Notice tone="warn" title="The work is unfinished" actions={actions}>
      <p>An operator carries on with a change that has already reached it. Retry asks for the same again.</p>
    </Notice>
  );
}

/** The engine answers a failed hook with commands. The window has buttons for those, so it names them instead. */
function withWindowRemedy(failure: Failure, operation: Operation): Failure {
  if (failure.code !== 'hook-failed') return failure;
  if (operation === 'remove-app')
    return { ...failure, remedy: 'Open the model and remove it again with Force, which skips hooks that fail.' };
  if (operation === 'unrelate')
    return {
      ...failure,
      remedy: 'Open the model. Resolve runs the hook again or skips it, and Unrelate with Force does not wait for it.',
    };
  if (failure.remedy.includes('--trust'))
    return {
      ...failure,
      remedy: 'If you trust this charm with the whole cluster, open the model and say so in Configure.',
    };
  return {
    ...failure,
    remedy: 'Open the model. Configure or Refresh can remove the cause, and Resolve runs the hook again or skips it.',
  };
}
