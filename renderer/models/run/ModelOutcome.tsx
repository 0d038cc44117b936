import { PackagePlus, RotateCw } from 'lucide-react';
import { useTransition, type ReactNode } from 'react';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import type { RunSnapshot } from '../../../shared/common/runs.ts';
import { Button } from '../../ui/Button.tsx';
import { formatDuration } from '../../ui/format.ts';
import { FailureNotice, Notice } from '../../ui/Notice.tsx';
import { openDeploy, openModel, showModels } from '../navigation.ts';
import { retryModelRun } from '../runs.ts';
import { withWindowRemedy } from './window-remedy.ts';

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
