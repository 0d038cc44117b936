import type { ReactNode } from 'react';
import { TextField } from './TextField.tsx';

interface Props {
  name: string;
  /** Turn it off where the field appears while the user types in another. */
  autoFocus?: boolean;
  value: string;
  onChange: (text: string) => void;
}

/** Has the user type the name of what they are about to destroy. */
export function ConfirmName({ name, ...field }: Props): ReactNode {
  const label = (
    <>
      Type <code>{name}</code> to confirm
    </>
  );
  return <TextField label={label} autoFocus {...field} />;
}
