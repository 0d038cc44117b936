import { useState, type ReactNode } from 'react';
import type { SecretStorage } from '../../shared/common/answers.ts';
import { isAsked } from '../../shared/common/platforms.ts';
import { FormDialog } from '../forms/FormDialog.tsx';
import { Section } from '../forms/Section.tsx';
import { StorageChoice } from '../forms/StorageChoice.tsx';
import { useSubmit } from '../forms/use-submit.ts';
import { call } from '../state/bridge.ts';
import { showToast } from '../state/toasts.ts';
import { useQuery } from '../state/use-query.ts';
import { closeDialog, type DialogProps } from './dialogs.ts';
import { QuestionList } from './QuestionList.tsx';

export function CredentialsDialog({ cluster: { name, cloud }, machines }: DialogProps): ReactNode {
  const { value: all = [], failure } = useQuery('cluster.questions', { name, about: 'credentials' });
  const [values, setValues] = useState(machines.variables);
  const [storage, setStorage] = useState<SecretStorage>(cloud?.secrets ?? 'file');
  const { submit, isPending, refusal } = useSubmit();
  const changed = Object.entries(values).filter(([variable, value]) => value !== (machines.variables[variable] ?? ''));

  const replace = (): Promise<void> =>
    submit(
      call('cluster.credentials', { name, variables: Object.fromEntries(changed), storage }),
      ({ identity, notes }) => {
        closeDialog();
        showToast({ tone: 'good', title: 'The credentials are replaced', detail: identity });
        for (const detail of notes) showToast({ tone: 'bad', title: 'An add-on did not get them', detail });
      },
    );

  return (
    <FormDialog
      title={`Credentials of ${name}`}
      intro="Slipway tests the new ones and gives them to the cluster’s add-ons now. The provider gets them at the next run. A secret that you leave empty stays as it is."
      isWide
      refusal={failure ?? (refusal?.code === 'secrets-needed' ? undefined : refusal)}
      submit={{ children: 'Test and replace', isPending }}
      onSubmit={replace}
      onClose={closeDialog}
    >
      <QuestionList
        questions={all.filter((one) => isAsked(one, all, values))}
        problems={refusal?.problems}
        values={values}
        onChange={setValues}
      />
      <Section title="Where secrets are kept">
        <StorageChoice value={storage} onChange={setStorage} />
      </Section>
    </FormDialog>
  );
}
