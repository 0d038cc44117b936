import { useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { Answers } from '../../shared/answers.ts';
import type { PlatformInfo, Question } from '../../shared/platforms.ts';
import { Choice, Choices } from '../ui/Choices.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { FailureNotice, Notice } from '../ui/Notice.tsx';
import { Select } from '../ui/Select.tsx';
import { TextField } from '../ui/TextField.tsx';
import styles from './DetailsStep.module.css';
import { changeAnswers, changeVariable, goToStep } from './draft.ts';
import { StepFrame } from './StepFrame.tsx';
import { useVerdict } from './use-verdict.ts';

export function DetailsStep({ answers, platform }: { answers: Answers; platform: PlatformInfo }): ReactNode {
  const { result, askAgain } = useVerdict('answers.validate', answers);
  const problems = result?.ok ? result.value : [];
  const advanced = platform.questions.filter((question) => question.advanced);
  const [showAdvanced, setShowAdvanced] = useState(advanced.some(({ variable }) => variable in answers.variables));
  const [wasRefused, setWasRefused] = useState(false);
  const fields = useRef<HTMLDivElement>(null);

  async function next(): Promise<void> {
    const verdict = await askAgain();
    if (!verdict.ok) return;
    if (verdict.value.length === 0) return goToStep('Checks');
    const wrong = new Set(verdict.value.map(({ field }) => field));
    // Drawn at once, because a field can take the focus only when it is unfolded and marked.
    flushSync(() => {
      setWasRefused(true);
      if (advanced.some(({ variable }) => wrong.has(`variables.${variable}`))) setShowAdvanced(true);
    });
    fields.current?.querySelector<HTMLElement>('input[aria-invalid="true"]')?.focus();
  }

  // An empty field is not scolded until the user tries to go on.
  const problemOf = (field: string, value: string): string | undefined =>
    value === '' && !wasRefused ? undefined : problems.find((problem) => problem.field === field)?.message;

  const ask = ({ variable, label, help, placeholder }: Question): ReactNode => {
    const value = answers.variables[variable] ?? '';
    return (
      <TextField
        key={variable}
        label={label}
        help={help}
        placeholder={placeholder}
        value={value}
        problem={problemOf(`variables.${variable}`, value)}
        onChange={(text) => changeVariable(variable, text)}
      />
    );
  };

  const textFields = new Set(['name', ...platform.questions.map(({ variable }) => `variables.${variable}`)]);
  const otherProblems = problems.filter(({ field }) => !textFields.has(field));

  return (
    <StepFrame title="Describe the cluster" intro="Only the name is needed. The rest has defaults." onNext={next}>
      {result?.ok === false && <FailureNotice title="The answers cannot be checked" failure={result.failure} />}
      {otherProblems.map(({ field, message }) => (
        <Notice key={field} tone="bad" title={message} />
      ))}
      <div ref={fields} className={styles.form}>
        <div className={styles.fields}>
          <TextField
            label="Name"
            help="Lowercase letters, digits and hyphens."
            autoFocus
            isRequired
            value={answers.name}
            problem={problemOf('name', answers.name)}
            onChange={(name) => changeAnswers({ name })}
          />
          <Select
            label="Kubernetes version"
            options={platform.kubernetesVersions.map((version) => ({ id: version, label: version }))}
            summary={answers.kubernetesVersion}
            value={answers.kubernetesVersion}
            onChange={(version) => changeAnswers({ kubernetesVersion: String(version) })}
          />
          {platform.questions.filter((question) => !question.advanced).map(ask)}
        </div>
        <Choices
          label="Nodes"
          value={String(answers.workers)}
          onChange={(workers) => changeAnswers({ workers: Number(workers) })}
        >
          {platform.workerChoices.map(({ workers, label, help }) => (
            <Choice key={workers} value={String(workers)}>
              <p className={styles.choice}>{label}</p>
              <p className={styles.help}>{help}</p>
            </Choice>
          ))}
        </Choices>
        {advanced.length > 0 && (
          <Disclosure label="Advanced" isExpanded={showAdvanced} onExpandedChange={setShowAdvanced}>
            <div className={styles.advanced}>{advanced.map(ask)}</div>
          </Disclosure>
        )}
      </div>
    </StepFrame>
  );
}
