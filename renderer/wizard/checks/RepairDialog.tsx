import type { ReactNode } from 'react';
import type { Answers } from '../../../shared/common/answers.ts';
import type { CheckResult } from '../../../shared/common/checks.ts';
import { Bullets } from '../../forms/Bullets.tsx';
import { FormDialog } from '../../forms/FormDialog.tsx';
import { useSubmit } from '../../forms/use-submit.ts';
import { call } from '../../state/bridge.ts';

interface Props {
  check: CheckResult;
  answers: Answers;
  /** Even a repair that fails may have made some of it. */
  onTried: () => unknown;
  onClose: () => void;
}

/** Names all that a check's repair would make in the account, before it does. */
export function RepairDialog({ check: { id, title, repair }, answers, onTried, onClose }: Props): ReactNode {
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
