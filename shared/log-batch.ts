import type { LogLine } from './logs.ts';

/** The most lines that the window holds in any one place. The rest stay on disk. */
export const MAX_LOG_LINES = 20_000;
export const MAX_LINE_LENGTH = 2000;

export interface LogBatch {
  lines: readonly LogLine[];
  /** Whether earlier lines were left out to stay within the bound. */
  truncated: boolean;
}

export const EMPTY_BATCH: LogBatch = { lines: [], truncated: false };

export function joinBatches(earlier: LogBatch, later: LogBatch): LogBatch {
  const lines = earlier.lines.concat(later.lines);
  const overflows = lines.length > MAX_LOG_LINES;
  return {
    lines: overflows ? lines.slice(-MAX_LOG_LINES) : lines,
    truncated: overflows || earlier.truncated || later.truncated,
  };
}

/** Bounds both the number of lines and their length. */
export function toBatch(lines: readonly LogLine[]): LogBatch {
  return { lines: lines.slice(-MAX_LOG_LINES).map(clip), truncated: lines.length > MAX_LOG_LINES };
}

function clip(line: LogLine): LogLine {
  if (line.text.length <= MAX_LINE_LENGTH) return line;
  return { ...line, text: `${line.text.slice(0, MAX_LINE_LENGTH)}… (save the log for the whole line)` };
}
