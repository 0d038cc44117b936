import { useState, type ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { TextField } from '../fields/TextField.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { useProblems } from '../forms/use-problems.ts';
import { call } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { formatCount } from '../ui/format.ts';
import type { DialogProps } from './dialogs.ts';
import { QuestionList } from './QuestionList.tsx';
import { useRequest } from './use-request.ts';
import { useVolumeConsent } from './use-volume-consent.tsx';

function versionHelp({ kubernetesVersion, unfinished, upgradeFrom }: ClusterSummary): string {
  if (!unfinished) return `It runs ${kubernetesVersion} now, and can go up by one minor version at a time.`;
  const ways = upgradeFrom ? `Give that, another version, or ${upgradeFrom} to take it back.` : 'It must finish first.';
  return `Its upgrade to ${kubernetesVersion} is unfinished. ${ways}`;
}

export function UpgradeDialog({ cluster, machines }: DialogProps): ReactNode {
  const { name, kubernetesVersion, nodes = 0, upgradeFrom } = cluster;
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
  const isBack = upgradeFrom !== undefined && wanted.replace(/^(?=\d)/, 'v') === upgradeFrom;
  const missing = [
    ...(wanted
      ? []
      : [{ field: 'kubernetesVersion', message: `Give a version later than ${upgradeFrom ?? kubernetesVersion}.` }]),
    ...questions
      .filter(({ variable, perVersion }) => !isBack && perVersion && machines.variables[variable] && !values[variable])
      .map(({ variable }) => ({ field: `variables.${variable}`, message: 'Choose one that holds the new version.' })),
  ];
  const { isTried, passes } = useProblems(missing.length > 0);
  const problems = [...(isTried ? missing : []), ...(dialog.refusal?.problems ?? [])];
  const consent = useVolumeConsent(name, () => !machines.isChangedInPlace && !isBack);
  const count = nodes + machines.controlPlanes;
  const counted = count > 1 ? formatCount(count, 'machine') : 'machine';
  const how = machines.isChangedInPlace ? `upgrades its ${counted} in place` : `replaces its ${counted}`;
  const order = count > 1 ? ', one at a time: the control plane first, then the workers' : '';

  return (
    <FormDialog
      {...dialog}
      refusal={failure ?? refusal}
      title={`Upgrade ${name}`}
      intro={`This ${how}${order}. Once a control plane runs the new version, there is no way back.`}
      submit={{ children: isBack ? 'Take it back' : 'Upgrade', isPending, isDisabled: !result || consent.isMissing }}
      onSubmit={() =>
        passes() && start({ operation: 'upgrade-cluster', name, version: wanted, variables, storage: consent.storage })
      }
    >
      <TextField
        label="Kubernetes version"
        autoFocus
        isRequired
        help={versionHelp(cluster)}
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
      {consent.field}
    </FormDialog>
  );
}
