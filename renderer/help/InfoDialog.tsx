import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { closeHelpDialog } from './dialogs.ts';
import styles from './help.module.css';

interface Props {
  title: string;
  subtitle?: string;
  isWide?: boolean;
  actions?: ReactNode;
  children: ReactNode;
}

/** A dialog that only informs: it has no form. */
export function InfoDialog({ actions, ...props }: Props): ReactNode {
  const buttons = (
    <>
      {actions && <div className={styles.actions}>{actions}</div>}
      <Button variant="primary" onPress={closeHelpDialog}>
        Close
      </Button>
    </>
  );
  return <Dialog {...props} buttons={buttons} onClose={closeHelpDialog} />;
}
