import { type ReactNode, useState } from 'react';
import { call } from '../state/bridge.ts';
import { useQuery } from '../state/use-query.ts';
import { HostKeyDialog } from '../wizard/checks/HostKeyDialog.tsx';

interface Props {
  name: string;
  /** Of the hosts whose checks have just failed. */
  addresses: string[];
  onApproved: () => unknown;
}

/** If a host failed its checks for want of a known key, shows that key for approval. */
export function UnknownKey({ name, addresses, onApproved }: Props): ReactNode {
  // Not what is typed afterwards, which would be dialled at each keystroke.
  const [failed] = useState(addresses);
  const [isClosed, setIsClosed] = useState(false);
  const { value: hostKey } = useQuery('cluster.unknownKey', { name, addresses: failed });
  if (!hostKey || isClosed) return null;
  return (
    <HostKeyDialog
      hostKey={hostKey}
      approve={(key) => call('cluster.approveKey', { name, ...key })}
      onApproved={onApproved}
      onClose={() => setIsClosed(true)}
    />
  );
}
