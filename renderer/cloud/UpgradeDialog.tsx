import { useState, type ReactNode } from 'react';
import { TextField } from '../fields/TextField.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { call } from '../state/bridge.ts';
import { useAnswer } from '../state/use-answer.ts';
import type { DialogProps } from './dialogs.ts';
import { QuestionList } from './QuestionList.tsx';
import { useRequest } from './use-request.ts';

export function UpgradeDialog({ cluster: { name, kubernetesVersion }, cloud }: DialogProps): ReactNode {
  const [version, setVersion] = useState('');
  const [values, setValues] = useState<Record<string, string>>({});
  const { result } = useAnswer('cluster.questions', { name, about: 'upgrade' });
  const { start, isPending, dialog } = useRequest(name);
  const questions = (result?.ok ? result.value : []).map((question) => {
    const now = cloud.variables[question.variable];
    return now ? { ...question, help: `One that holds the new version. It is ${now} now.` } : question;
  });
  const variables = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ''));
  const problems = dialog.refusal?.problems;
  const fields = ['kubernetesVersion', ...questions.map(({ variable }) => `variables.${variable}`)];
  const refusal = problems?.every(({ field }) => fields.includes(field)) ? undefined : dialog.refusal;
  const lacksImage = questions.some(
    ({ variable, perVersion }) => perVersion && cloud.variables[variable] && !values[variable],
  );

  return (
    <FormDialog
      {...dialog}
      refusal={result?.ok === false ? result.failure : refusal}
      title={`Upgrade ${name}`}
      intro="Every machine is replaced, one at a time: the control plane first, then the workers. It cannot be undone."
      submit={{ children: 'Upgrade', isPending, isDisabled: version.trim() === '' || lacksImage }}
      onSubmit={() => start({ operation: 'upgrade-cluster', version: version.trim(), variables })}
    >
      <TextField
        label="Kubernetes version"
        autoFocus
        help={`It runs ${kubernetesVersion} now, and can go up by one minor version at a time.`}
        problem={problems?.find(({ field }) => field === 'kubernetesVersion')?.message}
        value={version}
        onChange={setVersion}
      />
      <QuestionList
        questions={questions}
        values={values}
        problems={problems}
        listerFor={(variable) => ({ key: version, list: () => call('cluster.choices', { name, variable, version }) })}
        onChange={setValues}
      />
    </FormDialog>
  );
}
