import type { ReactNode } from 'react';
import { Dialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import shared from '../cluster/DeleteDialog.module.css';
import frame from '../forms/FormDialog.module.css';
import { Button } from '../ui/Button.tsx';
import { closeHelpDialog } from './dialogs.ts';
import styles from './help.module.css';

interface Props {
  title: string;
  subtitle?: string;
  isWide?: boolean;
  actions?: ReactNode;
  children: ReactNode;
}

/** Tells something, and asks nothing. */
export function InfoDialog({ title, subtitle, isWide, actions, children }: Props): ReactNode {
  return (
    <ModalOverlay className={shared.overlay} isOpen isDismissable onOpenChange={closeHelpDialog}>
      <Modal className={frame.modal} data-wide={isWide || undefined}>
        <Dialog className={frame.form}>
          <div className={frame.header}>
            <Heading slot="title">{title}</Heading>
            {subtitle && <p>{subtitle}</p>}
          </div>
          <div className={`${frame.body} ${styles.scrolls}`} tabIndex={0}>
            {children}
          </div>
          <div className={frame.footer}>
            {actions && <div className={styles.actions}>{actions}</div>}
            <Button variant="primary" onPress={closeHelpDialog}>
              Close
            </Button>
          </div>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
