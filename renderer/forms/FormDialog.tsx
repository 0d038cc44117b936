import type { ReactNode } from 'react';
import { Dialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import type { Failure } from '../../shared/errors.ts';
import shared from '../cluster/DeleteDialog.module.css';
import { Button, type ButtonProps } from '../ui/Button.tsx';
import styles from './FormDialog.module.css';
import { Refusal } from './Refusal.tsx';

export interface FormDialogProps {
  title: string;
  subtitle?: ReactNode;
  intro?: string;
  isWide?: boolean;
  refusal: Failure | undefined;
  refusalTitle?: string;
  closeLabel?: string;
  submit: ButtonProps;
  onSubmit: () => unknown;
  onClose: () => void;
  children?: ReactNode;
}

/** Asks for one change. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, subtitle, intro, isWide, refusal, closeLabel = 'Cancel', submit, onSubmit, onClose, children } = props;
  return (
    <ModalOverlay className={shared.overlay} isOpen onOpenChange={onClose}>
      <Modal className={styles.modal} data-wide={isWide || undefined}>
        <Dialog role={submit.variant === 'danger' ? 'alertdialog' : 'dialog'}>
          <form
            className={styles.form}
            noValidate
            onSubmit={(event) => {
              event.preventDefault();
              if (!submit.isDisabled && !submit.isPending) onSubmit();
            }}
          >
            <div className={styles.header}>
              <Heading slot="title">{title}</Heading>
              {subtitle && <p>{subtitle}</p>}
            </div>
            <div className={styles.body}>
              <Refusal title={props.refusalTitle ?? 'Nothing was changed'} failure={refusal} />
              {intro && <p className={styles.intro}>{intro}</p>}
              {children}
            </div>
            <div className={styles.footer}>
              <Button onPress={onClose}>{closeLabel}</Button>
              <Button type="submit" variant="primary" {...submit} />
            </div>
          </form>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
