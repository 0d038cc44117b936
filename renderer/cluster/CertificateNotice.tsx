import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeExpiry, expiryWarning } from '../../shared/common/certificates.ts';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { openDialog } from '../operations/dialogs.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';

export function CertificateNotice({
  cluster: { name, certificates, state, busy },
}: {
  cluster: ClusterSummary;
}): ReactNode {
  const warning = certificates && expiryWarning(certificates);
  if (!warning || busy) return null;
  const isMoved = state === 'moved';
  const renew = (
    <Button icon={ShieldCheck} onPress={() => openDialog('renew', name)}>
      Renew certificates
    </Button>
  );
  return (
    <Notice
      tone={certificates.state === 'expired' ? 'bad' : 'warn'}
      title={`Its certificates ${describeExpiry(certificates)}`}
      actions={!isMoved && renew}
    >
      <p>
        {warning}
        {isMoved && ' Get a new one from the cluster that manages it.'}
      </p>
    </Notice>
  );
}
