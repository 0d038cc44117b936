import { useEffect, useRef, useState, type ReactNode } from 'react';
import { FormDialog } from '../forms/FormDialog.tsx';
import { useProblems } from '../forms/use-problems.ts';
import type { SecretsPrompt } from '../state/request-run.ts';
import styles from './cloud.module.css';
import { QuestionList } from './QuestionList.tsx';

export function SecretsDialog({ name, questions, answer }: SecretsPrompt): ReactNode {
  const [values, setValues] = useState<Record<string, string>>({});
  const fields = useRef<HTMLDivElement>(null);
  // Not autoFocus, which comes so early that a dialog underneath takes the focus back.
  useEffect(() => fields.current?.querySelector<HTMLElement>('input, textarea')?.focus(), []);
  const missing = questions
    .filter(({ variable }) => !values[variable])
    .map(({ variable }) => ({ field: `variables.${variable}`, message: 'The run needs this.' }));
  const { isTried, passes } = useProblems(missing.length > 0);
  return (
    <FormDialog
      title={`Secrets for ${name}`}
      intro="Slipway does not have these. It uses them for this run, and asks again next time."
      refusal={undefined}
      submit={{ children: 'Continue' }}
      onSubmit={() => passes() && answer(values)}
      onClose={() => answer(undefined)}
    >
      <div ref={fields} className={styles.fields}>
        <QuestionList questions={questions} problems={isTried ? missing : []} values={values} onChange={setValues} />
      </div>
    </FormDialog>
  );
}
