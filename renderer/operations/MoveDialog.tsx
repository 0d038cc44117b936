import { type ReactNode, useState } from 'react';
import { FOLDER_BACK_WARNING, FOLDER_WARNING } from '../../shared/common/move.ts';
import type { MoveDestination } from '../../shared/common/requests.ts';
import { Choices, TextChoice } from '../fields/Choices.tsx';
import { PathField } from '../fields/PathField.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { useProblems } from '../forms/use-problems.ts';
import { Notice } from '../ui/Notice.tsx';
import type { DialogProps } from './dialogs.ts';
import { ManagerField, type Manager } from './ManagerField.tsx';
import { useRequest } from './use-request.ts';

const WAYS = [
  {
    value: 'self',
    title: 'To itself',
    detail: 'The providers are installed in the cluster, which then looks after its own machines.',
  },
  {
    value: 'target',
    title: 'To a management cluster',
    detail: 'The providers are installed there, unless it has them.',
  },
  {
    value: 'directory',
    title: 'To a folder',
    detail: 'For `clusterctl move --from-directory`. Nothing manages it until that is run.',
  },
];

export function MoveDialog({ cluster: { name } }: DialogProps): ReactNode {
  const [way, setWay] = useState('');
  const [target, setTarget] = useState<Manager>();
  const [directory, setDirectory] = useState('');
  const { start, isPending, dialog } = useRequest();

  function chosen(): MoveDestination | undefined {
    if (way === 'target') return target && { to: 'target', target };
    if (way === 'directory') return directory ? { to: 'directory', directory } : undefined;
    return way === 'self' ? { to: 'self' } : undefined;
  }
  const destination = chosen();
  const { isTried, passes } = useProblems(!destination);
  const missing = (what: string): string | undefined => (isTried && !destination ? `Choose ${what}.` : undefined);

  return (
    <FormDialog
      {...dialog}
      title={`Move ${name}`}
      intro="Its machines stay as they are. Its Cluster API objects and credentials go where you choose, and Slipway stops managing it."
      isWide
      submit={{ children: 'Move', isPending, isDisabled: way === '' }}
      onSubmit={() => passes() && destination && start({ operation: 'move', name, destination })}
    >
      <Choices label="Where to" isStacked value={way} onChange={setWay}>
        {WAYS.map((one) => (
          <TextChoice key={one.value} {...one} />
        ))}
      </Choices>
      {way === 'target' && (
        <ManagerField
          except={name}
          problem={missing('the cluster that is to manage it')}
          value={target}
          onChange={setTarget}
        />
      )}
      {way === 'directory' && (
        <>
          <PathField
            label="Folder"
            kind="folder"
            help="It must be empty."
            problem={missing('an empty folder')}
            value={directory}
            onChange={setDirectory}
          />
          <Notice tone="warn" title="Treat it as a password">
            <p>{FOLDER_WARNING}</p>
          </Notice>
        </>
      )}
    </FormDialog>
  );
}

export function TakeBackDialog({ cluster: { name } }: DialogProps): ReactNode {
  const { start, isPending, dialog } = useRequest();
  return (
    <FormDialog
      {...dialog}
      title={`Manage ${name} here again`}
      intro="Its Cluster API objects come back to this computer, so that Slipway can scale, upgrade and delete it. Its machines stay as they are."
      submit={{ children: 'Take it back', isPending }}
      onSubmit={() => start({ operation: 'move', name, destination: { to: 'back' } })}
    >
      <Notice tone="warn" title="Take care if it was moved to a folder">
        <p>{FOLDER_BACK_WARNING}</p>
      </Notice>
    </FormDialog>
  );
}
