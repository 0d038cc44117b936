import { useEffect, useRef, useState, type ReactNode } from 'react';
import { FormDialog } from '../forms/FormDialog.tsx';
import type { SecretsPrompt } from '../state/request-run.ts';
import styles from './cloud.module.css';
import { QuestionList } from './QuestionList.tsx';

export function SecretsDialog({ name, questions, answer }: SecretsPrompt): ReactNode {
  const [values, setValues] = useState<Record<string, string>>({});
  const fields = useRef<HTMLDivElement>(null);
  // Not autoFocus, which comes so early that a dialog underneath takes the focus back.
  useEffect(() => fields.current?.querySelector<HTMLElement>('input, textarea')?.focus(), []);
  return (
    <FormDialog
      title={`Secrets for ${name}`}
      intro="Slipway does not have these. It uses them for this run, and asks again next time."
      refusal={undefined}
      submit={{ children: 'Continue', isDisabled: questions.some(({ variable }) => !values[variable]) }}
      onSubmit={() => answer(values)}
      onClose={() => answer(undefined)}
    >
      <div ref={fields} className={styles.fields}>
        <QuestionList questions={questions} values={values} onChange={setValues} />
      </div>
    </FormDialog>
  );
}
