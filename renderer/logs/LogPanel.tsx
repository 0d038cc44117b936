import { ArrowDownToLine } from 'lucide-react';
import { useCallback, useEffect, useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { MAX_COPIED_LINES, type LogPage } from '../../shared/common/log-page.ts';
import { attempt, showSaved, subscribe } from '../state/bridge.ts';
import { Button } from '../ui/Button.tsx';
import { Placeholder } from '../ui/Card.tsx';
import { formatCount } from '../ui/format.ts';
import { HostLogs } from './HostLogs.tsx';
import { createLogStore, follow, moveTo, type LogStore } from './log-store.ts';
import { LogList } from './LogList.tsx';
import styles from './LogPanel.module.css';
import { LogToolbar, type SaveLog } from './LogToolbar.tsx';

export interface LogSource {
  /** Returns the function that ends the watch. */
  watch: (view: string, listener: (page: LogPage) => void) => () => void;
  save: SaveLog;
  /** Says what the lines are, where that is not the whole log. */
  hint?: string;
}

/** A cluster's log. */
export function LogPanel({ name }: { name: string }): ReactNode {
  const source = useMemo(
    (): LogSource => ({
      watch: (view, listener) => subscribe('logs', { view, name }, listener),
      save: (filter, view) => attempt('logs.save', { view, name, filter }, showSaved('Log saved')),
    }),
    [name],
  );
  return <LogView source={source} />;
}

export function LogView({ source }: { source: LogSource }): ReactNode {
  const { store, watch } = useMemo(() => ({ store: createLogStore(), watch: source.watch }), [source]);
  const { view } = store.getState();
  useEffect(() => watch(view, (page) => store.setState({ page })), [watch, view, store]);
  return (
    <section key={view} className={styles.panel} aria-label="Logs">
      <LogToolbar onSave={source.save} store={store} />
      <HostLogs store={store} />
      <LogBody store={store} hint={source.hint} />
    </section>
  );
}

function LogBody({ store, hint }: { store: LogStore; hint?: string }): ReactNode {
  const page = useStore(store, (logs) => logs.page);
  const isFollowing = useStore(store, (logs) => logs.position.isFollowing);
  const want = useCallback((from: number) => moveTo(store, { from }), [store]);
  const count = page ? page.end - page.first : 0;

  return (
    <>
      <div className={styles.body}>
        {page && count > 0 ? (
          <LogList page={page} isFollowing={isFollowing} onScrollAway={() => follow(store, false)} onWant={want} />
        ) : (
          <Placeholder>{page?.sources.length ? 'No line matches these filters.' : 'No log lines yet.'}</Placeholder>
        )}
        {page && page.missed > 0 && (
          <div className={styles.jump}>
            <Button variant="primary" size="small" icon={ArrowDownToLine} onPress={() => follow(store, true)}>
              {formatCount(page.missed, 'new line')}
            </Button>
          </div>
        )}
      </div>
      <p className={styles.footer}>
        <span>{formatCount(count, 'line')}</span>
        <span>
          {[
            hint,
            page?.truncated && 'The oldest lines have made room for new ones.',
            count > MAX_COPIED_LINES && `Copy takes the last ${formatCount(MAX_COPIED_LINES, 'line')}.`,
          ]
            .filter(Boolean)
            .join(' ')}
        </span>
      </p>
    </>
  );
}
