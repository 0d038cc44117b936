import { KeyRound, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Answers } from '../../../shared/common/answers.ts';
import type { CheckResult, HostKey } from '../../../shared/common/checks.ts';
import { Button } from '../../ui/Button.tsx';
import { Command } from '../../ui/Command.tsx';
import { Prose } from '../../ui/Prose.tsx';
import { StatusIcon } from '../../ui/Status.tsx';
import type { Appearance } from '../../ui/tone.ts';
import styles from './CheckList.module.css';

const APPEARANCE: Record<CheckResult['status'], Appearance> = {
  block: { tone: 'bad', label: 'Blocked' },
  warn: { tone: 'warn', label: 'Warning' },
  pass: { tone: 'good', label: 'Passed' },
};
const WORST_FIRST = Object.keys(APPEARANCE);

interface Props {
  label: string;
  checks: CheckResult[];
  onHostKey: (key: HostKey) => void;
  onAlternative?: (change: Partial<Answers>) => void;
  onRepair?: (check: CheckResult) => void;
  /** Goes to the answer that a check is about. */
  onChange?: (field: string) => void;
}

export function CheckList({ label, checks, onHostKey, onAlternative, onRepair, onChange }: Props): ReactNode {
  const sorted = checks.toSorted((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
  return (
    <ul className={styles.checks} aria-label={label}>
      {sorted.map((check) => {
        const { id, title, status, detail, fix, command, alternative, repair, hostKey } = check;
        const field = onChange && check.field;
        return (
          <li key={id} className={styles.check}>
            <StatusIcon {...APPEARANCE[status]} />
            <h3>{title}</h3>
            <div className={styles.finding}>
              <p className={styles.detail}>{detail}</p>
              {fix && !hostKey && (
                <p>
                  <Prose text={fix} />
                </p>
              )}
              {command && !hostKey && <Command text={command} />}
              {status !== 'pass' && (hostKey ?? alternative ?? repair ?? field) && (
                <div className={styles.offers}>
                  {hostKey && (
                    <Button size="small" icon={KeyRound} onPress={() => onHostKey(hostKey)}>
                      Review the key
                    </Button>
                  )}
                  {repair && (
                    <Button size="small" icon={Wrench} onPress={() => onRepair?.(check)}>
                      {repair.label}
                    </Button>
                  )}
                  {alternative && (
                    <Button size="small" onPress={() => onAlternative?.(alternative.answers)}>
                      {alternative.label}
                    </Button>
                  )}
                  {field && (
                    <Button size="small" onPress={() => onChange?.(field)}>
                      Change the answer
                    </Button>
                  )}
                </div>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
