// The main process holds a log view's lines. The page says where it is looking, and gets the rows around there.
import type { LogFilter, LogLine } from './logs.ts';

export const PAGE_ROWS = 240;
export const MAX_COPIED_LINES = 20_000;

/** Rows number the lines that match the filter. A row keeps its number until the filter changes. */
export interface LogPosition {
  filter: Required<LogFilter> & { sources: string[] };
  /** While it is false, new lines are counted and not shown. */
  isFollowing: boolean;
  /** The first row wanted. Without it, the last rows are. */
  from?: number;
}

export const FIRST_POSITION: LogPosition = { filter: { sources: [], level: 'info', text: '' }, isFollowing: true };

export interface LogPage {
  /** Changes with the filter. */
  search: number;
  /** The rows that exist are `first` up to, but not including, `end`. */
  first: number;
  end: number;
  /** The row of the first of `lines`. */
  from: number;
  lines: readonly LogLine[];
  /** How many lines have matched since Follow went off. */
  missed: number;
  sources: readonly string[];
  /** Whether the oldest lines have made room for new ones. */
  truncated: boolean;
}
