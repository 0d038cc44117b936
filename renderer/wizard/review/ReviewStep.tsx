import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Answers } from '../../../shared/common/answers.ts';
import type { PlatformInfo } from '../../../shared/common/platforms.ts';
import { Refusal } from '../../forms/Refusal.tsx';
import { Facts, Part } from '../../forms/Review.tsx';
import { STORAGE_WORDING } from '../../forms/StorageChoice.tsx';
import { useSubmit } from '../../forms/use-submit.ts';
import { attempt, call, showSaved } from '../../state/bridge.ts';
import { followRun } from '../../state/operations.ts';
import { showToast } from '../../state/toasts.ts';
import { Button } from '../../ui/Button.tsx';
import { Command } from '../../ui/Command.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { fileName } from '../../ui/format.ts';
import { Notice } from '../../ui/Notice.tsx';
import { useDraft } from '../draft.ts';
import { StepFrame } from '../StepFrame.tsx';
import { putDraftAside } from '../submitted.ts';
import { useAnswersQuery } from '../use-answers-query.ts';
import { HostsView } from './HostsView.tsx';
import { PlanView } from './PlanView.tsx';
import styles from './ReviewStep.module.css';
import { SettingsView } from './SettingsView.tsx';
import { Yaml } from './Yaml.tsx';

export function ReviewStep({ answers, platform }: { answers: Answers; platform: PlatformInfo }): ReactNode {
  const { result } = useAnswersQuery('answers.preview', answers);
  const { questions, storage, isBlocked } = useDraft();
  const { submit, isPending, refusal } = useSubmit();
  const hasSecrets = questions.some(({ secret, variable }) => secret && variable in answers.variables);

  const create = (): Promise<void> =>
    submit(call('run.start', { request: { operation: 'create', answers, secretStorage: storage } }), (run) => {
      followRun(run);
      putDraftAside(run);
    });

  function saved(path: string | undefined): void {
    if (path === undefined || !hasSecrets) return showSaved('Answers saved')(path);
    const remember = (): void =>
      void attempt('account.remember', answers, () =>
        showToast({ tone: 'good', title: 'The secrets are in the keychain' }),
      );
    const action = storage === 'keychain' ? { label: 'Keep in keychain', run: remember } : undefined;
    showToast({ tone: 'good', title: 'Answers saved, without the secrets', detail: path, action });
  }

  const failure = refusal ?? (result?.ok === false ? result.failure : undefined);
  return (
    <StepFrame
      title="Review and create"
      intro="This is what Slipway hands to Cluster API."
      aside={
        <Button icon={Download} onPress={() => attempt('answers.save', answers, saved)}>
          Save answers
        </Button>
      }
      next={{ children: 'Create cluster', isPending, isDisabled: isBlocked || !result }}
      onNext={create}
    >
      <Refusal title="The cluster cannot be created" failure={failure} />
      {isBlocked && (
        <Notice tone="warn" title="A check still blocks this cluster">
          <p>You can read the plan and save the answers. To create it, go back and clear the check.</p>
        </Notice>
      )}
      <Facts
        facts={{
          ...Object.fromEntries(summarize({ ...answers, ...(result?.ok && result.value.shape) }, platform)),
          Secrets: hasSecrets && storage ? STORAGE_WORDING[storage].title : undefined,
        }}
      />
      {answers.hosts && <HostsView answers={answers} />}
      {!result && <Notice tone="busy" title="Writing the manifests…" />}
      {result?.ok && (
        <>
          {result.value.plan && <PlanView plan={result.value.plan} />}
          <SettingsView answers={answers} />
          <Part title="Equivalent command">
            <Command text={result.value.command} />
          </Part>
          <div className={styles.manifests}>
            <h3>Manifests{platform.can.account && ', with secrets masked'}</h3>
            <div className={styles.source}>
              <Yaml label="Manifests" text={result.value.manifests} />
              <CopyButton
                variant="quiet"
                size="small"
                aria-label="Copy manifests"
                source={() => result.value.manifests}
              />
            </div>
          </div>
        </>
      )}
    </StepFrame>
  );
}

function summarize(answers: Answers, platform: PlatformInfo): (readonly [label: string, value: string])[] {
  const common = [
    ['Name', answers.name],
    ['Platform', platform.title],
    ['Kubernetes', answers.kubernetesVersion],
  ] as const;
  if (platform.can.machines) {
    const template = answers.template ? [['Template', fileName(answers.template)] as const] : [];
    return [
      ...common,
      ['Control planes', String(answers.controlPlanes)],
      ['Workers', String(answers.workers)],
      ...template,
      ...(answers.hosts ? answered(answers, platform) : []),
    ];
  }
  const nodes = platform.workerChoices.find(({ workers }) => workers === answers.workers);
  return [...common, ['Nodes', nodes?.label ?? String(answers.workers)], ...answered(answers, platform)];
}

function answered({ variables }: Answers, { questions }: PlatformInfo): (readonly [label: string, value: string])[] {
  return questions.flatMap(({ variable, label, kind }) => {
    const value = variables[variable];
    return value ? [[label, kind === 'file' ? fileName(value) : value] as const] : [];
  });
}
