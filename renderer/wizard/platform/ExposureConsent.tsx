import type { ReactNode } from 'react';
import { Checkbox } from '../../fields/Checkbox.tsx';

interface Props {
  /** What would happen on this computer, and why. With none, there is nothing to ask. */
  exposure: string | undefined;
  isSelected: boolean;
  onChange: (isSelected: boolean) => void;
}

export function ExposureConsent({ exposure, ...props }: Props): ReactNode {
  return exposure && <Checkbox label="Allow its webhook to be exposed" help={exposure} {...props} />;
}
