import { type ReactNode, useState } from 'react';
import type { MachineList, MachineSummary, SpareHost } from '../../shared/common/machines.ts';
import { Select } from '../fields/Select.tsx';
import { TextField } from '../fields/TextField.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { useProblems } from '../forms/use-problems.ts';
import { UnknownKey } from './UnknownKey.tsx';
import { useRequest } from './use-request.ts';
import { VolumeConsent } from './VolumeConsent.tsx';

/** No address holds a space. */
const NEW_HOST = 'a new host';

interface Props {
  cluster: string;
  machine: MachineSummary;
  list: MachineList;
  onClose: () => void;
}

/** The first is the engine's own choice. */
function hostOptions({ role, pool, host }: MachineSummary, spares: SpareHost[]): { id: string; label: string }[] {
  const fits = (spare: SpareHost): boolean => !spare.needsCleaning && spare.role === role && spare.pool === pool;
  const option = ({ address, needsCleaning }: SpareHost): { id: string; label: string } => ({
    id: address,
    label: `${address} (${needsCleaning ? 'to be cleaned first' : 'spare'})`,
  });
  return [
    ...spares.filter(fits).map(option),
    ...(host ? [{ id: host, label: `${host} (the same host)` }] : []),
    ...spares.filter((spare) => !fits(spare)).map(option),
    { id: NEW_HOST, label: 'A new host…' },
  ];
}

export function ReplaceDialog({ cluster, machine, list: { spares }, onClose }: Props): ReactNode {
  const options = spares && hostOptions(machine, spares);
  const [picked, setPicked] = useState(options?.[0]?.id);
  const [typed, setTyped] = useState('');
  const [destroys, setDestroys] = useState(false);
  const { start, isPending, dialog } = useRequest();
  const host = picked === NEW_HOST ? typed.trim() : picked;
  const { isTried, passes } = useProblems(host === '');
  const hasVolumes = machine.volumes.length > 0;
  const storage = hasVolumes && destroys ? 'destroy' : undefined;
  const submit = (): Promise<void> =>
    start({ operation: 'replace', name: cluster, machine: machine.name, host, storage });

  return (
    <>
      <FormDialog
        refusal={dialog.refusal}
        title={`Replace ${machine.node ?? machine.name}?`}
        isWide
        intro={
          options
            ? 'Its pods move to other nodes, and its host is cleaned if it answers. Then the host below joins in its place.'
            : 'Its pods move to other nodes, and the machine is deleted with its own disks. Then a new one is made.'
        }
        submit={{ children: 'Replace', variant: 'danger', isPending, isDisabled: hasVolumes && !destroys }}
        onSubmit={() => passes() && submit()}
        onClose={onClose}
      >
        {options && (
          <Select
            label="Host that takes over"
            help="It is checked before anything changes."
            options={options}
            value={picked}
            onChange={(id) => setPicked(String(id))}
          />
        )}
        {picked === NEW_HOST && (
          <TextField
            label="Address"
            autoFocus
            isRequired
            placeholder="admin@host4.example.com"
            problem={isTried && host === '' ? 'Give an address, as you would to ssh.' : undefined}
            value={typed}
            onChange={setTyped}
          />
        )}
        {hasVolumes && (
          <VolumeConsent
            machines={[machine]}
            label="Destroy its volumes"
            isSelected={destroys}
            onChange={setDestroys}
          />
        )}
      </FormDialog>
      {dialog.refusal?.code === 'check-failed' && host && (
        <UnknownKey name={cluster} addresses={[host]} onApproved={submit} />
      )}
    </>
  );
}
