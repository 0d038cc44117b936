import type { LucideIcon } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { Button as AriaButton, type ButtonProps as AriaButtonProps } from 'react-aria-components/Button';
import styles from './Button.module.css';

export interface ButtonProps extends Omit<AriaButtonProps, 'children' | 'className'> {
  variant?: 'primary' | 'secondary' | 'quiet' | 'danger';
  size?: 'normal' | 'small';
  icon?: LucideIcon;
  children?: ReactNode;
  ref?: Ref<HTMLButtonElement>;
}

// React Aria's own pending state leaves a live region that points at the button for seconds after it has gone.
const PENDING = { 'aria-disabled': true, type: 'button', onPress: undefined } as const;

/** While `isPending` it does nothing, but unlike a disabled button it keeps the focus. */
export function Button({
  variant = 'secondary',
  size,
  icon: Icon,
  isPending,
  children,
  ...props
}: ButtonProps): ReactNode {
  return (
    <AriaButton
      {...props}
      {...(isPending && PENDING)}
      className={styles.button}
      data-variant={variant}
      data-size={size}
      data-icon-only={children === undefined || undefined}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </AriaButton>
  );
}

/** Enter in a field sends a form even while its button would do nothing, so forms ask this. */
export function isPressable({ isDisabled, isPending }: ButtonProps): boolean {
  return !isDisabled && !isPending;
}
