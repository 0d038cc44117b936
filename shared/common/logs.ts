export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface LogLine {
  /** Milliseconds since the epoch. */
  time: number;
  /** The process that wrote it: `slipway`, `etcd`, `cluster-api`, `node/kubelet`… */
  source: string;
  level: LogLevel;
  text: string;
}

export interface LogFilter {
  /** Absent or empty: every source. */
  sources?: readonly string[];
  /** The least severe level to keep. */
  level?: LogLevel;
  /** Plain text to look for, in any case. */
  text?: string;
}

/** Finds plain text in any case. */
export function textPattern(text: string): RegExp {
  return new RegExp(text.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'i');
}

export function logMatcher({ sources = [], level = 'debug', text = '' }: LogFilter): (line: LogLine) => boolean {
  const levels = new Set<LogLevel>(LOG_LEVELS.slice(LOG_LEVELS.indexOf(level)));
  const pattern = textPattern(text);
  return (line) =>
    levels.has(line.level) && (sources.length === 0 || sources.includes(line.source)) && pattern.test(line.text);
}

export function formatLogLine({ time, source, level, text }: LogLine): string {
  return `${new Date(time).toISOString()} ${level.padEnd(5)} ${source}: ${text}`;
}
