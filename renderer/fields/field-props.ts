import type { ReactNode } from 'react';

/** What every field with text in it takes. */
export interface FieldProps {
  label: ReactNode;
  help?: string;
  placeholder?: string;
  problem?: string;
  isRequired?: boolean;
  value: string;
  onChange: (value: string) => void;
}
