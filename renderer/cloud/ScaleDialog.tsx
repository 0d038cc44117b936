import { useState, type ReactNode } from 'react';
import { CountField } from '../fields/CountField.tsx';
import { TextField } from '../fields/TextField.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { formatCount } from '../ui/format.ts';
import type { DialogProps } from './dialogs.ts';
import { useRequest } from './use-request.ts';

export function ScaleDialog({ cluster: { name, nodes = 0 }, cloud }: DialogProps): ReactNode {
  const [workers, setWorkers] = useState(nodes);
  const [controlPlanes, setControlPlanes] = useState(cloud.controlPlanes);
  const [pool, setPool] = useState('');
  const { start, isPending, dialog } = useRequest(name);
  const changesControlPlanes = controlPlanes !== cloud.controlPlanes;
  const scale = (): Promise<void> =>
    start({
      operation: 'scale-cluster',
      workers: changesControlPlanes && workers === nodes && !pool ? undefined : workers,
      controlPlanes: changesControlPlanes ? controlPlanes : undefined,
      pool: pool || undefined,
    });

  return (
    <FormDialog {...dialog} title={`Scale ${name}`} submit={{ children: 'Scale', isPending }} onSubmit={scale}>
      <CountField
        label="Workers"
        autoFocus
        help={pool ? `How many ${pool} is to have.` : describeChange(nodes, workers)}
        minValue={0}
        value={workers}
        onChange={setWorkers}
      />
      {cloud.hasOwnTemplate && (
        <TextField
          label="Worker pool"
          help="Needed only if the template has several."
          value={pool}
          onChange={setPool}
        />
      )}
      <CountField
        label="Control planes"
        help={describeChange(cloud.controlPlanes, controlPlanes)}
        minValue={1}
        value={controlPlanes}
        onChange={setControlPlanes}
      />
    </FormDialog>
  );
}

function describeChange(from: number, to: number): string {
  if (to === from) return `It has ${from} now.`;
  if (to > from) return `Adds ${formatCount(to - from, 'machine')}, which may cost money.`;
  return `Drains and deletes ${formatCount(from - to, 'machine')}.`;
}
