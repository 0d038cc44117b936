import { ShieldCheck } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Result } from '../../../shared/common/ipc/contract.ts';
import type { ConnectionResult } from '../../../shared/common/platforms.ts';
import { Button } from '../../ui/Button.tsx';
import { FailureNotice, Notice, NoticeFacts } from '../../ui/Notice.tsx';

interface Props {
  /** Absent while the call is under way. */
  result: Result<ConnectionResult> | undefined;
  onApprove: (variable: string, value: string) => void;
}

/** What Test connection found. It scrolls into view, since the form may be long. */
export function Connection(props: Props): ReactNode {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => void place.current?.scrollIntoView({ block: 'nearest' }), [props.result]);
  return (
    <div ref={place}>
      <Finding {...props} />
    </div>
  );
}

function Finding({ result, onApprove }: Props): ReactNode {
  if (!result) return <Notice tone="busy" title="Connecting…" />;
  if (!result.ok) return <FailureNotice title="Slipway could not connect" failure={result.failure} />;
  if (result.value.status === 'connected') {
    return (
      <Notice tone="good" title="Connected">
        <p>{result.value.identity}</p>
      </Notice>
    );
  }
  const { variable, value, subject, issuer, expires } = result.value;
  const approve = (
    <Button size="small" icon={ShieldCheck} onPress={() => onApprove(variable, value)}>
      Trust this certificate
    </Button>
  );
  return (
    <Notice tone="warn" title="Is this the server’s certificate?" actions={approve}>
      <p>No password has been sent. Compare the thumbprint with one that you have from the server’s administrator.</p>
      <NoticeFacts
        facts={{
          'Issued to': subject,
          'Issued by': issuer,
          Expires: expires.replace(/T\d.*/, ''),
          Thumbprint: <code>{value.replace(/^.{48}(?=.{40})/, '$&\n')}</code>,
        }}
      />
    </Notice>
  );
}
