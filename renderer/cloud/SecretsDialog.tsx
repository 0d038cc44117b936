import { useState, type ReactNode } from 'react';
import { FormDialog } from '../forms/FormDialog.tsx';
import type { SecretsPrompt } from '../state/request-run.ts';
import { QuestionList } from './QuestionList.tsx';

export function SecretsDialog({ name, questions, answer }: SecretsPrompt): ReactNode {
  const [values, setValues] = useState<Record<string, string>>({});
  return (
    <FormDialog
      title={`Secrets for ${name}`}
      intro="Slipway does not have these. It uses them for this run, and asks again next time."
      refusal={undefined}
      submit={{ children: 'Continue', isDisabled: questions.some(({ variable }) => !values[variable]) }}
      onSubmit={() => answer(values)}
      onClose={() => answer(undefined)}
    >
      <QuestionList questions={questions} autoFocus values={values} onChange={setValues} />
    </FormDialog>
  );
}
