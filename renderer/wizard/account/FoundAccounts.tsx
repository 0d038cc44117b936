import { Check, KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Answers } from '../../../shared/common/answers.ts';
import type { FoundAccount, Question } from '../../../shared/common/platforms.ts';
import { useQuery } from '../../state/use-query.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { changeVariables } from '../draft.ts';
import { isAboutAccount } from '../steps.ts';
import styles from './FoundAccounts.module.css';

export function FoundAccounts({ answers, questions }: { answers: Answers; questions: Question[] }): ReactNode {
  const { value: found = [], failure } = useQuery('account.find', { platform: answers.platform });
  if (failure) {
    return (
      <Notice tone="warn" title="The credentials on this computer cannot be read">
        <p>{failure.message}</p>
      </Notice>
    );
  }
  if (found.length === 0) return null;

  // A template may not ask for all that was found.
  const usable = ({ variables }: FoundAccount): [string, string][] =>
    Object.entries(variables).filter(([name]) => questions.some(({ variable }) => variable === name));
  // Nothing of the previous account stays, or its password would go to the new account's server.
  const blanks = questions.filter(isAboutAccount).map(({ variable }) => [variable, ''] as const);

  return (
    <section className={styles.found} aria-label="Found on this computer">
      <h3>Found on this computer</h3>
      <ul>
        {found.map((account, index) => {
          const isUsed = usable(account).every(([name, value]) => answers.variables[name] === value);
          return (
            <li key={index}>
              <KeyRound aria-hidden />
              <p>
                <strong>{account.label}</strong> from {account.source}
              </p>
              <Button
                size="small"
                icon={isUsed ? Check : undefined}
                aria-label={`${isUsed ? 'In use:' : 'Use'} ${account.label}`}
                isPending={isUsed}
                onPress={() => changeVariables(Object.fromEntries([...blanks, ...usable(account)]))}
              >
                {isUsed ? 'In use' : 'Use'}
              </Button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
