import type { ReactNode } from 'react';
import type { Failure } from '../../shared/common/errors.ts';
import { Button, isPressable, type ButtonProps } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import styles from './forms.module.css';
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
  const {
    intro,
    refusal,
    refusalTitle = 'Nothing was changed',
    closeLabel = 'Cancel',
    submit,
    onSubmit,
    children,
    ...dialog
  } = props;
  return (
    <Dialog
      {...dialog}
      isDanger={submit.variant === 'danger'}
      buttons={
        <>
          <Button onPress={dialog.onClose}>{closeLabel}</Button>
          <Button type="submit" variant="primary" {...submit} />
        </>
      }
      onSubmit={() => isPressable(submit) && onSubmit()}
    >
      <Refusal title={refusalTitle} failure={refusal} />
      {intro && (
        <p className={styles.intro} aria-live="polite">
          {intro}
        </p>
      )}
      {children}
    </Dialog>
  );
}
