import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ForwardView } from '../../../shared/common/models/forward.ts';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import { Select } from '../../fields/Select.tsx';
import { attempt } from '../../state/bridge.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { StatusIcon } from '../../ui/Status.tsx';
import styles from './page.module.css';

/** The local address of an application's port forward. */
export function ForwardBar({ modelRef: ref, forward }: { modelRef: ModelRef; forward: ForwardView }): ReactNode {
  const { application, url, port, ports, pod } = forward;
  const problem = forward.problem ?? (pod ? undefined : 'None of its pods is running.');
  const tone = problem ? 'warn' : 'info';
  return (
    <div className={styles.forward} data-tone={tone} role="group" aria-label={`Address of ${application}`}>
      <StatusIcon tone={tone} />
      <p role="status">
        <code>{url}</code> <span>{problem ?? `leads to port ${port} of ${pod}, from this computer only.`}</span>
      </p>
      {ports.length > 1 && (
        <Select
          aria-label={`Port of ${application}`}
          size="small"
          options={ports.map((one) => ({ id: String(one), label: `Port ${one}` }))}
          value={String(port)}
          onChange={(id) => void attempt('forward.open', { ref, application, port: Number(id) })}
        />
      )}
      <CopyButton size="small" aria-label={`Copy the address of ${application}`} source={() => url} />
      <Button size="small" icon={ExternalLink} onPress={() => attempt('forward.browse', { ref, application })}>
        Show in browser
      </Button>
      <Button size="small" onPress={() => attempt('forward.close', { ref, application })}>
        Stop
      </Button>
    </div>
  );
}
