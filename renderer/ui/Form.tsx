import type { ComponentProps, ReactNode } from 'react';
import { useShield } from './second-press.ts';

/**
 * A form that only calls `onSubmit`: the browser neither checks it nor sends it. A field marked `data-holds-form` takes
 * the focus instead.
 */
export function Form({
  onSubmit,
  ...props
}: Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit?: () => void }): ReactNode {
  useShield();
  return (
    <form
      {...props}
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        // React would hand a dialog's event on to the form that opened it.
        event.stopPropagation();
        const holder = event.currentTarget.querySelector<HTMLElement>('[data-holds-form]');
        if (holder) holder.focus();
        else onSubmit?.();
      }}
    />
  );
}
