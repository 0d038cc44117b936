import type { ReactNode } from 'react';

/** What every field with text in it takes. */
export interface FieldProps {
  label: ReactNode;
  help?: string;
  placeholder?: string;
  problem?: string;
  isRequired?: boolean;
  /** Its text could not be taken, so the form stops at it. Only a field that is typed in takes this. */
  holdsForm?: boolean;
  value: string;
  onChange: (value: string) => void;
}
