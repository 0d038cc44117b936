import type { LucideIcon } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { Button as AriaButton, type ButtonProps as AriaButtonProps } from 'react-aria-components';
import styles from './Button.module.css';

export interface ButtonProps extends Omit<AriaButtonProps, 'children' | 'className'> {
  variant?: 'primary' | 'secondary' | 'quiet' | 'danger';
  size?: 'normal' | 'small';
  icon?: LucideIcon;
  children?: ReactNode;
  ref?: Ref<HTMLButtonElement>;
}

export function Button({ variant = 'secondary', size, icon: Icon, children, ...props }: ButtonProps): ReactNode {
  return (
    <AriaButton
      {...props}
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
