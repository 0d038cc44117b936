import type { ReactNode } from 'react';
import { describeExpiry } from '../../shared/common/certificates.ts';
import { FormDialog } from '../forms/FormDialog.tsx';
import { formatCount } from '../ui/format.ts';
import type { DialogProps } from './dialogs.ts';
import { useRequest } from './use-request.ts';
import { useVolumeConsent } from './use-volume-consent.tsx';

export function RenewDialog({ cluster: { name, certificates }, machines }: DialogProps): ReactNode {
  const { start, isPending, dialog } = useRequest();
  const consent = useVolumeConsent(name, ({ role }) => !machines.isChangedInPlace && role === 'control-plane');
  const isSingle = machines.controlPlanes === 1;
  const each = isSingle ? '' : ', one at a time';
  const controlPlanes = isSingle ? 'control plane' : formatCount(machines.controlPlanes, 'control plane');
  const how = machines.isChangedInPlace
    ? `It restarts its ${controlPlanes}${each}. Pods keep running${isSingle ? ', but the API server is away for a moment' : ''}.`
    : `It replaces the ${isSingle ? 'machine' : 'machines'} of its ${controlPlanes}${each}, and leaves the workers alone.`;

  return (
    <FormDialog
      {...dialog}
      title={`Renew the certificates of ${name}`}
      intro={`${certificates ? `They ${describeExpiry(certificates)}. ` : ''}Renewing gives the control plane and the saved kubeconfig a year from today. ${how}`}
      submit={{ children: 'Renew', isPending, isDisabled: consent.isMissing }}
      onSubmit={() => start({ operation: 'renew-certificates', name, storage: consent.storage })}
    >
      {consent.field}
    </FormDialog>
  );
}
