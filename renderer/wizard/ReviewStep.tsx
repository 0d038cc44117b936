import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Answers } from '../../shared/answers.ts';
import type { Failure } from '../../shared/errors.ts';
import type { PlatformInfo } from '../../shared/platforms.ts';
import { attempt, call, showSaved } from '../state/bridge.ts';
import { followRun } from '../state/operations.ts';
import { Button } from '../ui/Button.tsx';
import { Command } from '../ui/Command.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { FailureNotice } from '../ui/Notice.tsx';
import { discardDraft } from './draft.ts';
import styles from './ReviewStep.module.css';
import { StepFrame } from './StepFrame.tsx';
import { useVerdict } from './use-verdict.ts';
import { Yaml } from './Yaml.tsx';

export function ReviewStep({ answers, platform }: { answers: Answers; platform: PlatformInfo }): ReactNode {
  const { result } = useVerdict('answers.preview', answers);
  const [isCreating, setIsCreating] = useState(false);
  const [refusal, setRefusal] = useState<Failure>();

  async function create(): Promise<void> {
    setIsCreating(true);
    const created = await call('cluster.create', answers);
    setIsCreating(false);
    if (!created.ok) return setRefusal(created.failure);
    followRun(created.value);
    discardDraft();
  }

  const failure = refusal ?? (result?.ok === false ? result.failure : undefined);
  return (
    <StepFrame
      title="Review and create"
      intro="This is what Slipway hands to Cluster API."
      aside={
        <Button icon={Download} onPress={() => attempt('answers.save', answers, showSaved('Answers saved'))}>
          Save answers
        </Button>
      }
      next={{ children: 'Create cluster', isPending: isCreating }}
      onNext={create}
    >
      {failure && <FailureNotice title="The cluster cannot be created" failure={failure} />}
      <dl className={styles.summary}>
        {summarize(answers, platform).map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {result?.ok && (
        <>
          <section className={styles.section} aria-label="Equivalent command">
            <h3>Equivalent command</h3>
            <Command text={result.value.command} />
          </section>
          <div className={styles.manifests}>
            <h3>Manifests</h3>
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
  const nodes = platform.workerChoices.find(({ workers }) => workers === answers.workers);
  return [
    ['Name', answers.name],
    ['Platform', platform.title],
    ['Kubernetes', answers.kubernetesVersion],
    ['Nodes', nodes?.label ?? String(answers.workers)],
    ...platform.questions.flatMap(({ variable, label }) => {
      const value = answers.variables[variable];
      return value ? [[label, value] as const] : [];
    }),
  ];
}
