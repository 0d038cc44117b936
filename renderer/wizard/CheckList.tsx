import type { ReactNode } from 'react';
import type { Answers } from '../../shared/answers.ts';
import type { CheckResult } from '../../shared/checks.ts';
import { Button } from '../ui/Button.tsx';
import { Command } from '../ui/Command.tsx';
import { Prose } from '../ui/Prose.tsx';
import { StatusIcon } from '../ui/Status.tsx';
import type { Appearance } from '../ui/tone.ts';
import styles from './CheckList.module.css';

const APPEARANCE: Record<CheckResult['status'], Appearance> = {
  block: { tone: 'bad', label: 'Blocked' },
  warn: { tone: 'warn', label: 'Warning' },
  pass: { tone: 'good', label: 'Passed' },
};
const WORST_FIRST = Object.keys(APPEARANCE);

interface Props {
  checks: CheckResult[];
  onAlternative: (change: Partial<Answers>) => void;
}

export function CheckList({ checks, onAlternative }: Props): ReactNode {
  const sorted = checks.toSorted((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
  return (
    <ul className={styles.checks} aria-label="Machine checks">
      {sorted.map(({ id, title, status, detail, fix, command, alternative }) => (
        <li key={id} className={styles.check}>
          <StatusIcon {...APPEARANCE[status]} />
          <h3>{title}</h3>
          <div className={styles.finding}>
            <p className={styles.detail}>{detail}</p>
            {fix && (
              <p>
                <Prose text={fix} />
              </p>
            )}
            {command && <Command text={command} />}
            {alternative && (
              <div>
                <Button size="small" onPress={() => onAlternative(alternative.answers)}>
                  {alternative.label}
                </Button>
              </div>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
