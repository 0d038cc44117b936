import { useLayoutEffect, useRef, useState, type RefObject } from 'react';
import { flushSync } from 'react-dom';
import type { LogPage } from '../../shared/common/log-page.ts';
import { MAX_SCROLL, offsetAfterScroll, scrollTopFor } from './scroll-scale.ts';

const ROW_HEIGHT = 20;

interface RowScroll {
  /** The rows on screen, whole or in part. */
  topRow: number;
  screenRows: number;
  contentHeight: number;
  /** Where a row belongs in the content. */
  placeOf: (row: number) => number;
  onScroll: () => void;
  onScrollEnd: () => void;
}

/** Scrolls over any number of rows. What is on screen holds still while rows come at the end and go at the start. */
export function useRowScroll(
  scroller: RefObject<HTMLElement | null>,
  { first, end, search }: LogPage,
  isFollowing: boolean,
  onScrollAway: () => void,
): RowScroll {
  const [screenHeight, setScreenHeight] = useState(0);
  // `top` counts pixels from row 0, which may be gone.
  const [place, setPlace] = useState({ search, top: Infinity, scrollTop: 0 });
  const [isMoving, setIsMoving] = useState(false);
  const lastScrollTop = useRef(0);

  const start = first * ROW_HEIGHT;
  const rowsHeight = (end - first) * ROW_HEIGHT;
  const range = Math.max(0, rowsHeight - screenHeight);
  const isAtEnd = isFollowing || place.search !== search;
  const offset = isAtEnd ? range : Math.max(0, Math.min(place.top - start, range));
  // Setting scrollTop in the middle of a scroll would cut the scroll short.
  const scrollTop = isMoving && !isAtEnd ? place.scrollTop : Math.round(scrollTopFor(offset, range));
  if (isAtEnd && screenHeight > 0 && (place.search !== search || place.top !== start + offset))
    setPlace({ search, top: start + offset, scrollTop });

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() => setScreenHeight(element.clientHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, [scroller]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || Math.abs(lastScrollTop.current - scrollTop) < 1) return;
    element.scrollTo({ top: scrollTop });
    lastScrollTop.current = element.scrollTop;
  });

  function onScroll(): void {
    const element = scroller.current;
    // The list also scrolls when it is told to, and when it shrinks or the screen grows.
    if (!element || element.scrollTop === lastScrollTop.current) return;
    const before = { offset, scrollTop: lastScrollTop.current };
    lastScrollTop.current = element.scrollTop;
    if (isFollowing && element.scrollHeight - element.scrollTop - element.clientHeight < 1) return;
    const top = start + offsetAfterScroll(before, element.scrollTop, range, screenHeight);
    // Render in this frame, or the frame would be painted without its rows.
    flushSync(() => {
      setIsMoving(true);
      setPlace({ search, top, scrollTop: element.scrollTop });
      if (isFollowing) onScrollAway();
    });
  }

  return {
    topRow: first + Math.floor(offset / ROW_HEIGHT),
    screenRows: Math.ceil(screenHeight / ROW_HEIGHT) + 1,
    contentHeight: Math.min(rowsHeight, MAX_SCROLL + screenHeight),
    placeOf: (row) => row * ROW_HEIGHT - start - offset + scrollTop,
    onScroll,
    onScrollEnd: () => setIsMoving(false),
  };
}
