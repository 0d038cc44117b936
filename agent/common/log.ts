import type { LogLevel, LogLine } from '../../shared/logs.ts';

/** One JSON object a line on standard output, which the desktop reads back from the pod's log. */
export function log(source: string, level: LogLevel, text: string): void {
  const line: LogLine = { time: Date.now(), source, level, text };
  process.stdout.write(`${JSON.stringify(line)}\n`);
}

export type Logger = Record<LogLevel, (text: string) => void>;

/** `source` is what the user filters by: an application (`web`) or a unit (`web/0`). */
export function logger(source: string): Logger {
  return {
    debug: (text) => log(source, 'debug', text),
    info: (text) => log(source, 'info', text),
    warn: (text) => log(source, 'warn', text),
    error: (text) => log(source, 'error', text),
  };
}
