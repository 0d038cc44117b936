import { useState, type ReactNode } from 'react';
import { TextField } from '../fields/TextField.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { useProblems } from '../forms/use-problems.ts';
import { call } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { formatCount } from '../ui/format.ts';
import type { DialogProps } from './dialogs.ts';
import { QuestionList } from './QuestionList.tsx';
import { useRequest } from './use-request.ts';

export function UpgradeDialog({ cluster: { name, kubernetesVersion, nodes = 0 }, machines }: DialogProps): ReactNode {
  const [version, setVersion] = useState('');
  const [values, setValues] = useState<Record<string, string>>({});
  const { result, value: asked = [], failure } = useQuery('cluster.questions', { name, about: 'upgrade' });
  const { start, isPending, dialog } = useRequest();
  const questions = asked.map((question) => {
    const now = machines.variables[question.variable];
    return now ? { ...question, help: `One that holds the new version. It is ${now} now.` } : question;
  });
  const variables = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ''));
  const fields = ['kubernetesVersion', ...questions.map(({ variable }) => `variables.${variable}`)];
  const refusal = dialog.refusal?.problems?.every(({ field }) => fields.includes(field)) ? undefined : dialog.refusal;
  const wanted = version.trim();
  const missing = [
    ...(wanted ? [] : [{ field: 'kubernetesVersion', message: `Give a version later than ${kubernetesVersion}.` }]),
    ...questions
      .filter(({ variable, perVersion }) => perVersion && machines.variables[variable] && !values[variable])
      .map(({ variable }) => ({ field: `variables.${variable}`, message: 'Choose one that holds the new version.' })),
  ];
  const { isTried, passes } = useProblems(missing.length > 0);
  const problems = [...(isTried ? missing : []), ...(dialog.refusal?.problems ?? [])];
  const counted = formatCount(nodes + machines.controlPlanes, 'machine');

  return (
    <FormDialog
      {...dialog}
      refusal={failure ?? refusal}
      title={`Upgrade ${name}`}
      intro={`This replaces its ${counted}, one at a time: the control plane first, then the workers. It cannot be undone.`}
      submit={{ children: 'Upgrade', isPending, isDisabled: !result }}
      onSubmit={() => passes() && start({ operation: 'upgrade-cluster', name, version: wanted, variables })}
    >
      <TextField
        label="Kubernetes version"
        autoFocus
        isRequired
        help={`It runs ${kubernetesVersion} now, and can go up by one minor version at a time.`}
        problem={problems.find(({ field }) => field === 'kubernetesVersion')?.message}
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
