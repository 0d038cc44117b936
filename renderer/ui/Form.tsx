import type { ComponentProps, ReactNode } from 'react';

/** A form that only calls `onSubmit`: the browser neither checks it nor sends it. */
export function Form({
  onSubmit,
  ...props
}: Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit?: () => void }): ReactNode {
  return (
    <form
      {...props}
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit?.();
      }}
    />
  );
}
