import { ArrowLeft, LifeBuoy } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { placeOf } from '../../shared/common/desktop.ts';
import { describeRun } from '../../shared/common/operations.ts';
import { askForSupportBundle } from '../help/dialogs.ts';
import { LogView, type LogSource } from '../logs/LogPanel.tsx';
import { RUN_APPEARANCE } from '../run/appearance.ts';
import { StepsCard } from '../run/StepsCard.tsx';
import { attempt, showSaved, subscribe } from '../state/bridge.ts';
import { showHistory } from '../state/route.ts';
import { useTopic } from '../state/use-topic.ts';
import { Button } from '../ui/Button.tsx';
import { formatMoment } from '../ui/format.ts';
import { Hero } from '../ui/Hero.tsx';
import { FailureNotice } from '../ui/Notice.tsx';
import { Page } from '../ui/Page.tsx';
import { Badge } from '../ui/Status.tsx';
import styles from './History.module.css';

export function PastRunScreen({ id }: { id: string }): ReactNode {
  const runs = useTopic('history', undefined);
  const source = useMemo(
    (): LogSource => ({
      watch: (view, listener) => subscribe('runLog', { view, id }, listener),
      save: (filter) => attempt('history.saveLog', { id, filter }, showSaved('Log saved')),
      hint: 'What was logged while this run lasted.',
    }),
    [id],
  );
  if (!runs) return null;

  const run = runs.find((one) => one.id === id);
  const back = (
    <Button icon={ArrowLeft} onPress={showHistory}>
      All runs
    </Button>
  );
  if (!run)
    return <Hero title="This run is no longer kept" text="A cluster’s runs go when it is deleted." actions={back} />;

  const getHelp = (
    <Button icon={LifeBuoy} onPress={() => askForSupportBundle(run.model ? undefined : run.cluster)}>
      Save a support bundle
    </Button>
  );
  return (
    <Page
      title={describeRun(run)}
      badge={<Badge {...RUN_APPEARANCE[run.status]} />}
      subtitle={`${placeOf(run)} · Started ${formatMoment(run.startedAt)}`}
      actions={back}
    >
      {run.failure && <FailureNotice title="What went wrong" failure={run.failure} actions={getHelp} />}
      <div className={styles.steps}>
        <StepsCard run={run} />
      </div>
      <div className={styles.logs}>
        <LogView source={source} />
      </div>
    </Page>
  );
}
