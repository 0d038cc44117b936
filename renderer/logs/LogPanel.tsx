import { ArrowDownToLine } from 'lucide-react';
import { useCallback, useEffect, useMemo, useState, type ReactNode } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { LogBatch } from '../../shared/log-batch.ts';
import { attempt, showSaved, subscribe } from '../state/bridge.ts';
import { Button } from '../ui/Button.tsx';
import { Placeholder } from '../ui/Card.tsx';
import { formatCount } from '../ui/format.ts';
import { append, appendInTimeOrder, EMPTY_BUFFER, follow, shownLines, type LogBuffer } from './log-buffer.ts';
import { LogList } from './LogList.tsx';
import styles from './LogPanel.module.css';
import { LogToolbar, type SaveLog } from './LogToolbar.tsx';

export interface LogSource {
  /** Returns the function that ends the watch. */
  watch: (listener: (batch: LogBatch) => void) => () => void;
  save: SaveLog;
  /** Whether a batch can hold lines older than those before it. */
  overlaps?: boolean;
  /** Says what Save writes, where that is not the whole log. */
  hint?: string;
}

/** A cluster's log. */
export function LogPanel({ name }: { name: string }): ReactNode {
  const source = useMemo(
    (): LogSource => ({
      watch: (listener) => subscribe('logs', { name }, listener),
      save: (filter) => attempt('logs.save', { name, filter }, showSaved('Log saved')),
    }),
    [name],
  );
  return <LogView source={source} />;
}

/** The lines have a store of their own, so that a noisy process redraws the list and nothing else. */
export function LogView({ source }: { source: LogSource }): ReactNode {
  const [store] = useState(() => createStore(() => EMPTY_BUFFER));
  useEffect(() => {
    const add = source.overlaps ? appendInTimeOrder : append;
    return source.watch((batch) => store.setState((logs) => add(logs, batch)));
  }, [source, store]);
  return (
    <section className={styles.panel} aria-label="Logs">
      <LogToolbar onSave={source.save} store={store} />
      <LogBody store={store} hint={source.hint} />
    </section>
  );
}

function LogBody({ store, hint }: { store: StoreApi<LogBuffer>; hint?: string }): ReactNode {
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
        <span>
          {hint ?? (truncated ? 'Older lines are only in the saved log.' : 'Recent lines. Save writes the whole log.')}
        </span>
      </p>
    </>
  );
}
