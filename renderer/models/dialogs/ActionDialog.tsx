import { useEffect, useRef, useState, type ReactNode } from 'react';
import { ownValue } from '../../../shared/common/maps.ts';
import type { CharmInfo } from '../../../shared/common/models/charm.ts';
import { describeOutcome, describeRun } from '../../../shared/common/operations.ts';
import { isActive, type RunSnapshot } from '../../../shared/common/runs.ts';
import { Select } from '../../fields/Select.tsx';
import { Fields, Section } from '../../forms/Section.tsx';
import { useProblems } from '../../forms/use-problems.ts';
import { cancelRun } from '../../state/operations.ts';
import { Button } from '../../ui/Button.tsx';
import { FailureNotice, Notice } from '../../ui/Notice.tsx';
import { ParamFields } from '../forms/ParamFields.tsx';
import { filledIn, hasAny, paramProblems, type Texts } from '../forms/values.ts';
import { ActionResults } from '../run/ActionResults.tsx';
import { useModelRun, useModelRuns, useStarter } from '../runs.ts';
import { ModelFormDialog, type DialogProps } from './ModelFormDialog.tsx';

interface Props extends DialogProps {
  name: string;
  charm: CharmInfo;
  units: { name: string }[];
  leader: string | undefined;
}

export function ActionDialog({ name, charm, units, leader, ...dialog }: Props): ReactNode {
  const names = Object.keys(charm.actions);
  // The first of several may be the one that restores a backup or changes a password.
  const [chosen, setChosen] = useState(names.length === 1 ? (names[0] ?? '') : '');
  const [unit, setUnit] = useState(leader ?? units[0]?.name ?? '');
  const [typed, setTyped] = useState<Record<string, Texts>>({});
  const texts = ownValue(typed, chosen) ?? {};
  const setTexts = (next: Texts): void => setTyped({ ...typed, [chosen]: next });
  const run = useModelRun(useModelRuns((state) => state.inDialog));
  const { start, isPending, refusal } = useStarter(dialog.model.ref, ({ id }) =>
    useModelRuns.setState({ inDialog: id }),
  );
  useEffect(() => () => useModelRuns.setState({ inDialog: undefined }), []);
  const progress = useRef<HTMLDivElement>(null);
  useEffect(() => void progress.current?.scrollIntoView({ block: 'start' }), [run?.status]);

  const action = ownValue(charm.actions, chosen);
  const problems = action ? paramProblems(action, texts) : {};
  const { isTried, passes } = useProblems(!action || hasAny(problems));
  const shown = Object.entries(problems).filter(([param]) => isTried || ownValue(texts, param));

  return (
    <ModelFormDialog
      {...dialog}
      title={`Run an action on ${name}`}
      isWide
      refusal={refusal}
      closeLabel={run ? 'Close' : 'Cancel'}
      submit={{ children: run ? 'Run again' : 'Run', isPending: isPending || (run && isActive(run.status)) }}
      onSubmit={() => passes() && start({ operation: 'run-action', unit, action: chosen, params: filledIn(texts) })}
    >
      <Fields>
        <Select
          label="Action"
          options={names.map((id) => ({ id, label: id }))}
          placeholder="Choose one"
          problem={isTried && !action ? 'Choose the action to run.' : undefined}
          value={chosen || null}
          onChange={(key) => {
            setChosen(String(key));
            useModelRuns.setState({ inDialog: undefined });
          }}
        />
        <Select
          label="Unit"
          options={units.map(({ name: id }) => ({ id, label: id === leader ? `${id} (leader)` : id }))}
          value={unit}
          onChange={(key) => setUnit(String(key))}
        />
      </Fields>
      {action && (
        <Section title={chosen} intro={action.description}>
          <ParamFields action={action} texts={texts} problems={Object.fromEntries(shown)} onChange={setTexts} />
        </Section>
      )}
      {run && (
        <div ref={progress}>
          <Progress run={run} />
        </div>
      )}
      {run && <ActionResults run={run} />}
    </ModelFormDialog>
  );
}

function Progress({ run }: { run: RunSnapshot }): ReactNode {
  if (run.failure) return <FailureNotice title={describeOutcome(run)} failure={{ ...run.failure, step: undefined }} />;
  if (!isActive(run.status))
    return <Notice tone={run.status === 'succeeded' ? 'good' : 'warn'} title={describeOutcome(run)} />;
  const stop = (
    <Button size="small" isPending={run.status === 'cancelling'} onPress={() => cancelRun(run.id)}>
      Stop
    </Button>
  );
  return <Notice tone="busy" title={describeRun(run)} actions={stop} />;
}
