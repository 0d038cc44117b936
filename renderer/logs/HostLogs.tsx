import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { HOST_SOURCE_PREFIX } from '../../shared/common/hosts.ts';
import { Button } from '../ui/Button.tsx';
import { changeFilter, type LogStore } from './log-store.ts';
import styles from './LogPanel.module.css';

/** A button for each host that has written to the log, which shows that host's lines alone. */
export function HostLogs({ store }: { store: LogStore }): ReactNode {
  const chosen = useStore(store, (logs) => logs.position.filter.sources);
  const hosts = useStore(
    store,
    useShallow((logs) => (logs.page?.sources ?? []).filter((source) => source.startsWith(HOST_SOURCE_PREFIX))),
  );
  if (hosts.length === 0) return null;

  function choice(label: string, sources: string[]): ReactNode {
    const isChosen = chosen.join() === sources.join();
    return (
      <Button
        key={sources.join()}
        size="small"
        variant={isChosen ? 'secondary' : 'quiet'}
        aria-pressed={isChosen}
        onPress={() => changeFilter(store, { sources })}
      >
        {label}
      </Button>
    );
  }
  return (
    <div className={styles.hosts} role="group" aria-label="Logs by host">
      {choice('Everything', [])}
      {hosts.map((source) => choice(source.slice(HOST_SOURCE_PREFIX.length), [source]))}
    </div>
  );
}
