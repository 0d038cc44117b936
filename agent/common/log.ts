import type { LogLevel, LogLine } from '../../shared/common/logs.ts';

/** Longer text takes several lines, so that whoever reads the pod's log gets each of them whole. */
export const LONGEST_LOG_TEXT = 8192;
const PIECES = new RegExp(`.{1,${LONGEST_LOG_TEXT}}`, 'gsu');

/** One JSON object a line on standard output, which the desktop reads back from the pod's log. */
export function log(source: string, level: LogLevel, whole: string): void {
  for (const text of (whole.length > LONGEST_LOG_TEXT && whole.match(PIECES)) || [whole]) {
    const line: LogLine = { time: Date.now(), source, level, text };
    process.stdout.write(`${JSON.stringify(line)}\n`);
  }
}

/** Resolves once all that was logged has left this process. Until then Node holds it in memory. */
export function logTaken(): Promise<void> {
  return new Promise((resolve) => process.stdout.write('', () => resolve()));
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
