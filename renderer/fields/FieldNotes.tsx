import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { FieldError } from 'react-aria-components/FieldError';
import { Text } from 'react-aria-components/Text';
import { Prose } from '../ui/Prose.tsx';
import styles from './Field.module.css';

/** What goes under a field: its problem, or else its help. */
export function FieldNotes({ help, problem }: { help?: string; problem?: string }): ReactNode {
  return (
    <>
      {help && problem === undefined && (
        <Text slot="description" className={styles.help}>
          <Prose text={help} />
        </Text>
      )}
      <FieldError className={styles.problem}>
        <CircleAlert aria-hidden />
        <span role="alert">{problem}</span>
      </FieldError>
    </>
  );
}
