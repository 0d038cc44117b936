import { useState, type ReactNode } from 'react';
import { CONTROL_PLANES, WORKERS } from '../../shared/common/counts.ts';
import { ConfirmName } from '../fields/ConfirmName.tsx';
import { CountField } from '../fields/CountField.tsx';
import { TextField } from '../fields/TextField.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { Fields } from '../forms/Section.tsx';
import { Notice } from '../ui/Notice.tsx';
import type { DialogProps } from './dialogs.ts';
import { planCount } from './plan-count.ts';
import { useRequest } from './use-request.ts';

export function ScaleDialog({ cluster: { name, nodes = 0, unfinished }, machines }: DialogProps): ReactNode {
  const [typedWorkers, setTypedWorkers] = useState<string>();
  const [typedControlPlanes, setTypedControlPlanes] = useState<string>();
  const [typedPool, setTypedPool] = useState('');
  const [typedName, setTypedName] = useState('');
  const { start, isPending, dialog } = useRequest();
  const pool = typedPool.trim() || undefined;

  // Slipway records the sum of all pools, and only once a scale has finished.
  const workers = planCount(typedWorkers ?? (pool && ''), WORKERS, { count: nodes, isSure: !unfinished && !pool });
  const controlPlanes = planCount(typedControlPlanes, CONTROL_PLANES, {
    count: machines.controlPlanes,
    isSure: !unfinished,
  });
  const both = [workers, controlPlanes];
  const deletesAll = workers.wanted === 0;

  return (
    <FormDialog
      {...dialog}
      title={`Scale ${name}`}
      isWide
      submit={{
        children: 'Scale',
        variant: both.some(({ mayDelete }) => mayDelete) ? 'danger' : 'primary',
        isPending,
        isDisabled: both.every(({ wanted }) => wanted === undefined) || (deletesAll && typedName !== name),
      }}
      onSubmit={() =>
        start({ operation: 'scale-cluster', name, workers: workers.wanted, controlPlanes: controlPlanes.wanted, pool })
      }
    >
      <Fields>
        <CountField
          label="Workers"
          autoFocus
          help={workers.effect}
          range={WORKERS}
          value={workers.text}
          onChange={setTypedWorkers}
        />
        <CountField
          label="Control planes"
          help={controlPlanes.effect}
          range={CONTROL_PLANES}
          value={controlPlanes.text}
          onChange={setTypedControlPlanes}
        />
        {machines.hasOwnTemplate && (
          <TextField
            label="Worker pool"
            help="Needed only if the template has several."
            value={typedPool}
            onChange={setTypedPool}
          />
        )}
      </Fields>
      {deletesAll && (
        <>
          <Notice tone="warn" title={`This deletes every worker of ${pool ?? name}`}>
            <p>Their pods stop, and what is on the machines’ own disks is lost.</p>
          </Notice>
          <ConfirmName name={name} autoFocus={false} value={typedName} onChange={setTypedName} />
        </>
      )}
    </FormDialog>
  );
}
