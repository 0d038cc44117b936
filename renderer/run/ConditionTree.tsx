import { useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useMemo, useRef, useState, type ReactNode } from 'react';
import type { Condition, ConditionNode } from '../../shared/common/runs.ts';
import { Disclosure } from '../ui/Disclosure.tsx';
import { StatusIcon } from '../ui/Status.tsx';
import { OBJECT_APPEARANCE } from './appearance.ts';
import styles from './ConditionTree.module.css';
import { treeRows } from './tree-rows.ts';

const usualHeight = (): number => 72;

export function ConditionTree({ root }: { root: ConditionNode }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useMemo(() => treeRows(root), [root]);
  // Kept here, since a row that scrolls out of sight is unmounted.
  const [opened, setOpened] = useState<Record<string, boolean>>({});
  // oxlint-disable-next-line react/incompatible-library -- the build does not use React Compiler
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: usualHeight,
    overscan: 8,
  });
  const shown = virtualizer.getVirtualItems();

  return (
    <div ref={scroller} className={styles.tree} tabIndex={0}>
      <ul style={{ height: virtualizer.getTotalSize(), paddingTop: shown[0]?.start }}>
        {shown.map(({ index }) => {
          const row = rows[index];
          if (!row) return null;
          return (
            <li
              key={row.key}
              ref={virtualizer.measureElement}
              className={styles.row}
              data-index={index}
              aria-level={row.continues.length + 1}
            >
              {row.continues.map((continues, level) => (
                <span key={level} className={styles.twig} data-continues={continues || undefined} />
              ))}
              <TreeObject
                node={row.node}
                isOpen={opened[row.key] ?? false}
                onToggle={(isOpen) => setOpened((before) => ({ ...before, [row.key]: isOpen }))}
              />
            </li>
          );
        })}
      </ul>
    </div>
  );
}

interface Props {
  node: ConditionNode;
  isOpen: boolean;
  onToggle: (isOpen: boolean) => void;
}

function TreeObject({ node, isOpen, onToggle }: Props): ReactNode {
  const { role, kind, name, state, summary, conditions, children } = node;
  const label = `${conditions.filter(({ good }) => good).length} of ${conditions.length} conditions met`;
  return (
    <div className={styles.object} data-has-children={children.length > 0 || undefined}>
      <StatusIcon {...OBJECT_APPEARANCE[state]} />
      <div>
        <p className={styles.heading}>
          <strong>{role}</strong>
          <span title={`${kind}/${name}`}>{kind === role ? name : kind}</span>
        </p>
        <p className={styles.summary}>{summary}</p>
        {conditions.length > 0 && (
          <Disclosure size="small" label={label} isExpanded={isOpen} onExpandedChange={onToggle}>
            {isOpen && <Conditions conditions={conditions} />}
          </Disclosure>
        )}
      </div>
    </div>
  );
}

function Conditions({ conditions }: { conditions: readonly Condition[] }): ReactNode {
  const unmetFirst = conditions.toSorted((a, b) => Number(a.good) - Number(b.good));
  return (
    <ul className={styles.conditions}>
      {unmetFirst.map(({ type, status, good, reason, message }) => (
        <li key={type}>
          <StatusIcon tone={good ? 'good' : 'idle'} label={good ? 'Met' : 'Not met'} />
          <span>{type}</span>
          <span className={styles.status}>{status}</span>
          {!good && <p>{message || reason}</p>}
        </li>
      ))}
    </ul>
  );
}
