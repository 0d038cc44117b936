import { Download, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Input } from 'react-aria-components/Input';
import { SearchField } from 'react-aria-components/SearchField';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { LogPosition } from '../../shared/common/log-page.ts';
import { LOG_LEVELS, type LogLevel } from '../../shared/common/logs.ts';
import { Checkbox } from '../fields/Checkbox.tsx';
import { Select } from '../fields/Select.tsx';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { changeFilter, follow, type LogStore } from './log-store.ts';
import styles from './LogPanel.module.css';

const LEVEL_LABELS: Record<LogLevel, string> = {
  debug: 'All levels',
  info: 'Info and up',
  warn: 'Warnings and up',
  error: 'Errors only',
};
const LEVELS = LOG_LEVELS.map((id) => ({ id, label: LEVEL_LABELS[id] }));
const ALL_SOURCES = '*';

export type SaveLog = (filter: LogPosition['filter'], view: string) => Promise<void>;

export function LogToolbar({ onSave, store }: { onSave: SaveLog; store: LogStore }): ReactNode {
  const view = useStore(store, (logs) => logs.view);
  const filter = useStore(store, (logs) => logs.position.filter);
  const isFollowing = useStore(store, (logs) => logs.position.isFollowing);
  const sources = useStore(
    store,
    useShallow((logs) => logs.page?.sources ?? []),
  );
  const change = (to: Partial<LogPosition['filter']>): void => changeFilter(store, to);

  function chooseSources(chosen: string[]): void {
    const choseAll = filter.sources.length > 0 && chosen.includes(ALL_SOURCES);
    change({ sources: choseAll ? [] : chosen.filter((source) => source !== ALL_SOURCES) });
  }

  const save = (): Promise<void> => onSave(filter, view);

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
        <Checkbox label="Follow" isSelected={isFollowing} onChange={(on) => follow(store, on)} />
        <CopyButton variant="quiet" size="small" source={{ logView: view }}>
          Copy
        </CopyButton>
        <Button variant="quiet" size="small" icon={Download} onPress={save}>
          Save
        </Button>
      </div>
    </div>
  );
}
