import { useState, type ReactNode } from 'react';
import type { UnitView } from '../../../shared/common/models/views.ts';
import { Checkbox } from '../../fields/Checkbox.tsx';
import styles from '../page/page.module.css';
import { useStarter } from '../runs.ts';
import { ModelFormDialog, type DialogProps } from './ModelFormDialog.tsx';

export function ResolveDialog({ unit, ...dialog }: DialogProps & { unit: UnitView }): ReactNode {
  const [skip, setSkip] = useState(false);
  const { start, isPending, refusal } = useStarter(dialog.model.ref, dialog.onClose);
  const hook = unit.history.findLast(({ name, outcome }) => outcome === 'failed' && !name.startsWith('action:'));
  return (
    <ModelFormDialog
      {...dialog}
      title={`Resolve ${unit.name}`}
      intro={`Its ${hook?.name ?? 'last'} hook failed. The unit runs no other hook until that one succeeds or is skipped.`}
      isWide
      refusal={refusal}
      submit={{ children: skip ? 'Skip hook' : 'Run hook again', isPending }}
      onSubmit={() => start({ operation: 'resolve', unit: unit.name, skip })}
    >
      {hook?.logTail && <pre className={styles.tail}>{hook.logTail.join('\n')}</pre>}
      <Checkbox label="Skip the hook" help="Counts it as done, and goes on." isSelected={skip} onChange={setSkip} />
    </ModelFormDialog>
  );
}
