import type { ReactNode } from 'react';
import { STORAGE_WORDING } from '../forms/StorageChoice.tsx';
import { usePlatform } from '../state/app.ts';
import { Card } from '../ui/Card.tsx';
import styles from './operations.module.css';
import type { DialogProps } from './dialogs.ts';

/** The answers that the cluster was built from. */
export function MachineFacts({ cluster, machines }: DialogProps): ReactNode {
  const questions = usePlatform(cluster.platform)?.questions ?? [];
  const facts = Object.entries(machines.variables).map(([variable, value]) => {
    const question = questions.find((one) => one.variable === variable);
    const choice = question?.kind === 'choice' ? question.choices?.find((one) => one.value === value) : undefined;
    return { variable, label: question?.label ?? variable, text: choice?.label ?? value };
  });
  if (facts.length === 0) return null;
  return (
    <Card
      title="Answers"
      aside={cluster.cloud && `Secrets: ${STORAGE_WORDING[cluster.cloud.secrets].title.toLowerCase()}`}
    >
      <dl className={styles.facts}>
        {facts.map(({ variable, label, text }) => (
          <div key={variable}>
            <dt>{label}</dt>
            <dd title={text}>{text}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
