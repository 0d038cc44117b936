import { useVirtualizer } from '@tanstack/react-virtual';
import { useLayoutEffect, useRef, type ReactNode, type UIEvent } from 'react';
import type { LogLine } from '../../shared/logs.ts';
import { formatClock } from '../ui/format.ts';
import styles from './LogList.module.css';
import { readableText } from './readable-text.ts';

const ROW_HEIGHT = 20;
const rowHeight = (): number => ROW_HEIGHT;

interface Props {
  lines: readonly LogLine[];
  isFollowing: boolean;
  onScrollAway: () => void;
}

export function LogList({ lines, isFollowing, onScrollAway }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  // oxlint-disable-next-line react/incompatible-library -- the build does not use React Compiler
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: rowHeight,
    overscan: 4,
  });
  const rows = virtualizer.getVirtualItems();
  const height = virtualizer.scrollRect?.height;

  useLayoutEffect(() => {
    if (!isFollowing || !scroller.current) return;
    scroller.current.scrollTop = scroller.current.scrollHeight;
    lastTop.current = scroller.current.scrollTop;
  }, [isFollowing, lines.length, height]);

  // The list also scrolls when it grows or shrinks; only the user moves it up and away from the end.
  function noticeScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent): void {
    if (scrollTop < lastTop.current && scrollHeight - scrollTop - clientHeight > ROW_HEIGHT) onScrollAway();
    lastTop.current = scrollTop;
  }

  return (
    // Not live: a screen reader cannot keep up with a log.
    <div
      ref={scroller}
      className={styles.scroller}
      role="log"
      aria-label="Log lines"
      aria-live="off"
      tabIndex={0}
      onScroll={noticeScroll}
    >
      <div className={styles.rows} style={{ height: virtualizer.getTotalSize(), paddingTop: rows[0]?.start }}>
        {rows.map(({ index }) => {
          const line = lines[index];
          return line && <Row key={index} line={line} />;
        })}
      </div>
    </div>
  );
}

function Row({ line: { time, source, level, text } }: { line: LogLine }): ReactNode {
  return (
    <div className={styles.row} data-level={level}>
      <span className={styles.time}>{formatClock(time)}</span> <span className={styles.level}>{level}</span>{' '}
      <span className={styles.source}>{source}</span> {readableText(text)}
    </div>
  );
}
