import { memo, useEffect, useRef, type CSSProperties, type ReactNode } from 'react';
import { PAGE_ROWS, type LogPage } from '../../shared/common/log-page.ts';
import type { LogLine } from '../../shared/common/logs.ts';
import { formatClock } from '../ui/format.ts';
import styles from './LogList.module.css';
import { readableText } from './readable-text.ts';
import { useRowScroll } from './use-row-scroll.ts';

const OVERSCAN = 6;
/** The page is asked for in steps, so that a slow scroll does not ask at every frame. */
const STEP_ROWS = 40;
const MAX_SOURCE_WIDTH = 48;

interface Props {
  page: LogPage;
  isFollowing: boolean;
  onScrollAway: () => void;
  onWant: (from: number) => void;
}

export function LogList({ page, isFollowing, onScrollAway, onWant }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const { topRow, screenRows, contentHeight, placeOf, ...handlers } = useRowScroll(
    scroller,
    page,
    isFollowing,
    onScrollAway,
  );

  const wanted = Math.round((topRow - (PAGE_ROWS - screenRows) / 2) / STEP_ROWS) * STEP_ROWS;
  useEffect(() => {
    if (!isFollowing) onWant(wanted);
  }, [isFollowing, wanted, onWant]);

  const from = Math.max(page.first, topRow - OVERSCAN);
  const count = Math.min(page.end, topRow + screenRows + OVERSCAN) - from;
  // After a jump, the rows already loaded stand in for a frame or two, because a blank list would flicker.
  const index = Math.max(0, Math.min(from - page.from, page.lines.length - count));
  const sourceWidth = Math.min(MAX_SOURCE_WIDTH, Math.max(0, ...page.sources.map(({ length }) => length)));
  const place = { top: placeOf(from), '--source-width': `${sourceWidth}ch` } as CSSProperties;

  return (
    // Not live: a screen reader cannot keep up with a log.
    <div
      ref={scroller}
      className={styles.scroller}
      role="log"
      aria-label="Log lines"
      aria-live="off"
      aria-busy={page.from + index !== from}
      tabIndex={0}
      {...handlers}
    >
      <div className={styles.content} style={{ height: contentHeight }}>
        <div className={styles.rows} style={place}>
          {page.lines.slice(index, index + count).map((line, at) => (
            <Row key={page.from + index + at} {...line} />
          ))}
        </div>
      </div>
    </div>
  );
}

const Row = memo(function Row({ time, source, level, text }: LogLine): ReactNode {
  return (
    <div className={styles.row} data-level={level}>
      <span className={styles.time}>{formatClock(time)}</span> <span className={styles.level}>{level}</span>{' '}
      <span className={styles.source}>{source}</span> {readableText(text)}
    </div>
  );
});
