import type { ReactNode } from 'react';
import { Dialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import type { Failure } from '../../../shared/errors.ts';
import shared from '../../cluster/DeleteDialog.module.css';
import { Button, type ButtonProps } from '../../ui/Button.tsx';
import { Refusal } from '../forms/Refusal.tsx';
import type { OpenModel } from '../LiveModel.tsx';
import { Whereabouts } from '../Whereabouts.tsx';
import styles from './FormDialog.module.css';

export interface DialogProps {
  model: OpenModel;
  onClose: () => void;
}

interface Props extends DialogProps {
  title: string;
  intro?: string;
  isWide?: boolean;
  refusal: Failure | undefined;
  closeLabel?: string;
  submit: ButtonProps;
  onSubmit: () => unknown;
  children: ReactNode;
}

/** Asks for one change to a model, and shows which server it goes to. */
export function FormDialog(props: Props): ReactNode {
  const { model, title, intro, isWide, refusal, closeLabel = 'Cancel', submit, onSubmit, onClose, children } = props;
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
              <p>
                <Whereabouts modelRef={model.ref} server={model.server} />
              </p>
            </div>
            <div className={styles.body}>
              <Refusal title="Nothing was changed" failure={refusal} />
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
