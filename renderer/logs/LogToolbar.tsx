import { Download, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Input, SearchField } from 'react-aria-components';
import { useStore, type StoreApi } from 'zustand';
import { formatLogLine, LOG_LEVELS, type LogFilter, type LogLevel } from '../../shared/logs.ts';
import { Button } from '../ui/Button.tsx';
import { Checkbox } from '../ui/Checkbox.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Select } from '../ui/Select.tsx';
import { changeFilter, follow, shownLines, type LogBuffer } from './log-buffer.ts';
import styles from './LogPanel.module.css';

const LEVEL_LABELS: Record<LogLevel, string> = {
  debug: 'All levels',
  info: 'Info and up',
  warn: 'Warnings and up',
  error: 'Errors only',
};
const LEVELS = LOG_LEVELS.map((id) => ({ id, label: LEVEL_LABELS[id] }));
const ALL_SOURCES = '*';

export type SaveLog = (filter: Required<LogFilter> & { sources: string[] }) => Promise<void>;

export function LogToolbar({ onSave, store }: { onSave: SaveLog; store: StoreApi<LogBuffer> }): ReactNode {
  const filter = useStore(store, (logs) => logs.filter);
  const sources = useStore(store, (logs) => logs.sources);
  const isFollowing = useStore(store, (logs) => logs.held === undefined);
  const change = (to: LogFilter): void => store.setState((logs) => changeFilter(logs, to));

  function chooseSources(chosen: string[]): void {
    const choseAll = filter.sources.length > 0 && chosen.includes(ALL_SOURCES);
    change({ sources: choseAll ? [] : chosen.filter((source) => source !== ALL_SOURCES) });
  }

  const save = (): Promise<void> => onSave({ ...filter, sources: [...filter.sources] });

  return (
    <div className={styles.toolbar}>
      <h2>Logs</h2>
      <SearchField
        className={styles.search}
        aria-label="Filter by text"
        value={filter.text}
        onChange={(text) => change({ text })}
      >
        <Search aria-hidden />
        <Input placeholder="Filter" maxLength={1000} />
      </SearchField>
      <Select
        aria-label="Sources"
        size="small"
        selectionMode="multiple"
        options={[{ id: ALL_SOURCES, label: 'All sources' }, ...sources.map((id) => ({ id, label: id }))]}
        summary={filter.sources.length > 1 ? `${filter.sources.length} sources` : undefined}
        value={filter.sources.length > 0 ? filter.sources : [ALL_SOURCES]}
        onChange={(keys) => chooseSources(keys.map(String))}
      />
      <Select
        aria-label="Level"
        size="small"
        options={LEVELS}
        value={filter.level}
        onChange={(key) => change({ level: LOG_LEVELS.find((level) => level === key) ?? 'debug' })}
      />
      <div className={styles.tools}>
        <Checkbox
          label="Follow"
          isSelected={isFollowing}
          onChange={(on) => store.setState((logs) => follow(logs, on))}
        />
        <CopyButton
          variant="quiet"
          size="small"
          source={() => shownLines(store.getState()).lines.map(formatLogLine).join('\n')}
        >
          Copy
        </CopyButton>
        <Button variant="quiet" size="small" icon={Download} onPress={save}>
          Save
        </Button>
      </div>
    </div>
  );
}
