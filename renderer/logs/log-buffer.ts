import { EMPTY_BATCH, joinBatches, type LogBatch } from '../../shared/log-batch.ts';
import { logMatcher, type LogFilter } from '../../shared/logs.ts';

interface Lines {
  recent: LogBatch;
  /** Bounded apart from `recent`, so that a flood of other lines cannot push a rare match out of view. */
  matching: LogBatch;
}

export interface LogBuffer {
  filter: Required<LogFilter>;
  sources: readonly string[];
  live: Lines;
  /** While Follow is off: the lines as they stood, so that what is being read holds still. */
  held?: Lines & { missed: number };
}

export const EMPTY_BUFFER: LogBuffer = {
  filter: { sources: [], level: 'info', text: '' },
  sources: [],
  live: { recent: EMPTY_BATCH, matching: EMPTY_BATCH },
};

export function append(buffer: LogBuffer, batch: LogBatch): LogBuffer {
  const { filter, live, held } = buffer;
  const matching = keep(batch, filter);
  const sources = new Set(buffer.sources);
  for (const line of batch.lines) sources.add(line.source);
  return {
    filter,
    sources: sources.size === buffer.sources.length ? buffer.sources : [...sources].toSorted(),
    live: { recent: joinBatches(live.recent, batch), matching: joinBatches(live.matching, matching) },
    held: held && { ...held, missed: held.missed + matching.lines.length },
  };
}

export function appendInTimeOrder(buffer: LogBuffer, batch: LogBatch): LogBuffer {
  const { live, ...rest } = append(buffer, batch);
  const sort = ({ lines, truncated }: LogBatch): LogBatch => ({
    lines: lines.toSorted((a, b) => a.time - b.time),
    truncated,
  });
  return { ...rest, live: { recent: sort(live.recent), matching: sort(live.matching) } };
}

export function changeFilter(buffer: LogBuffer, change: LogFilter): LogBuffer {
  const filter = { ...buffer.filter, ...change };
  const refilter = ({ recent }: Lines): Lines => ({ recent, matching: keep(recent, filter) });
  return {
    ...buffer,
    filter,
    live: refilter(buffer.live),
    held: buffer.held && { ...refilter(buffer.held), missed: 0 },
  };
}

export function follow(buffer: LogBuffer, isFollowing: boolean): LogBuffer {
  if (isFollowing === (buffer.held === undefined)) return buffer;
  return { ...buffer, held: isFollowing ? undefined : { ...buffer.live, missed: 0 } };
}

export function shownLines({ live, held }: LogBuffer): LogBatch {
  return (held ?? live).matching;
}

function keep({ lines, truncated }: LogBatch, filter: LogFilter): LogBatch {
  return { lines: lines.filter(logMatcher(filter)), truncated };
}
