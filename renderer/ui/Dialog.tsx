import type { ReactNode } from 'react';
import { Dialog as AriaDialog } from 'react-aria-components/Dialog';
import { Heading } from 'react-aria-components/Heading';
import { Modal, ModalOverlay } from 'react-aria-components/Modal';
import styles from './Dialog.module.css';
import { Form } from './Form.tsx';

interface Props {
  title: string;
  subtitle?: ReactNode;
  isWide?: boolean;
  isDanger?: boolean;
  buttons: ReactNode;
  /** Makes it a form, which a click outside does not close. */
  onSubmit?: () => void;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, subtitle, isWide, isDanger, buttons, onSubmit, onClose, children }: Props): ReactNode {
  const Content = onSubmit ? Form : 'div';
  return (
    <ModalOverlay className={styles.overlay} isOpen isDismissable={!onSubmit} onOpenChange={onClose}>
      <Modal className={styles.modal} data-wide={isWide || undefined}>
        <AriaDialog role={isDanger ? 'alertdialog' : 'dialog'}>
          <Content className={styles.content} onSubmit={onSubmit}>
            <div className={styles.header}>
              <Heading slot="title">{title}</Heading>
              {subtitle && <p>{subtitle}</p>}
            </div>
            {/* With no field to tab to, the keyboard could not scroll it. */}
            <div className={styles.body} tabIndex={onSubmit ? undefined : 0}>
              {children}
            </div>
            <div className={styles.footer}>{buttons}</div>
          </Content>
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}
