import { ArrowDownToLine } from 'lucide-react';
import { useCallback, useEffect, useState, type ReactNode } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import { subscribe } from '../state/bridge.ts';
import { Button } from '../ui/Button.tsx';
import { Placeholder } from '../ui/Card.tsx';
import { formatCount } from '../ui/format.ts';
import { append, EMPTY_BUFFER, follow, shownLines, type LogBuffer } from './log-buffer.ts';
import { LogList } from './LogList.tsx';
import styles from './LogPanel.module.css';
import { LogToolbar } from './LogToolbar.tsx';

/** The lines have a store of their own, so that a noisy process redraws the list and nothing else. */
export function LogPanel({ name }: { name: string }): ReactNode {
  const [store] = useState(() => createStore(() => EMPTY_BUFFER));
  useEffect(() => subscribe('logs', { name }, (batch) => store.setState((logs) => append(logs, batch))), [name, store]);
  return (
    <section className={styles.panel} aria-label="Logs">
      <LogToolbar name={name} store={store} />
      <LogBody store={store} />
    </section>
  );
}

function LogBody({ store }: { store: StoreApi<LogBuffer> }): ReactNode {
  const logs = useStore(store);
  const { lines, truncated } = shownLines(logs);
  const missed = logs.held?.missed ?? 0;
  const stopFollowing = useCallback(() => store.setState((state) => follow(state, false)), [store]);

  return (
    <>
      <div className={styles.body}>
        {lines.length > 0 ? (
          <LogList lines={lines} isFollowing={!logs.held} onScrollAway={stopFollowing} />
        ) : (
          <Placeholder>{logs.sources.length > 0 ? 'No line matches these filters.' : 'No log lines yet.'}</Placeholder>
        )}
        {missed > 0 && (
          <div className={styles.jump}>
            <Button
              variant="primary"
              size="small"
              icon={ArrowDownToLine}
              onPress={() => store.setState((state) => follow(state, true))}
            >
              {formatCount(missed, 'new line')}
            </Button>
          </div>
        )}
      </div>
      <p className={styles.footer}>
        <span>{formatCount(lines.length, 'line')}</span>
        <span>{truncated ? 'Older lines are only in the saved log.' : 'Recent lines. Save writes the whole log.'}</span>
      </p>
    </>
  );
}
