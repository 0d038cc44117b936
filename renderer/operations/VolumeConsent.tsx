import type { ReactNode } from 'react';
import type { MachineSummary } from '../../shared/common/machines.ts';
import { Checkbox } from '../fields/Checkbox.tsx';
import { BoxedTable } from '../forms/BoxedTable.tsx';

interface Props {
  machines: readonly MachineSummary[];
  label: string;
  isSelected: boolean;
  onChange: (isSelected: boolean) => void;
}

/** The volumes on machines that are to go, and the user's leave to destroy them. */
export function VolumeConsent({ machines, ...checkbox }: Props): ReactNode {
  return (
    <>
      <BoxedTable
        columns={['Volume', 'Size', 'Node']}
        rows={machines.flatMap(({ node, volumes }) =>
          volumes.map(({ name, claim, size }): [string, ...ReactNode[]] => [claim ?? name, size, node]),
        )}
      />
      <Checkbox {...checkbox} help="Their data is lost for good, so copy what you need first." />
    </>
  );
}
