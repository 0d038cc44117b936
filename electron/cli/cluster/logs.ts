import { once } from 'node:events';
import { formatLogLine, type LogLevel, type LogLine, logMatcher } from '../../../shared/common/logs.ts';
import { ClusterStore } from '../../engine/clusters/store.ts';
import { followLogs, readLogs } from '../../engine/clusters/watches.ts';
import type { Invocation } from '../invocation.ts';
import { type Output } from '../output.ts';

export interface LogsOptions {
  follow?: boolean;
  source?: string[];
  level?: LogLevel;
  grep?: string;
}

function printLogLine(output: Output, line: LogLine): void {
  output.event({ type: 'log', ...line });
  output.print(formatLogLine(line));
}

export interface LogSource {
  read: () => AsyncIterable<LogLine> | Iterable<LogLine>;
  follow: (listener: (lines: LogLine[]) => void, signal: AbortSignal) => void;
}

export async function printLogs(
  { output, interrupted, timeoutMs }: Invocation,
  options: LogsOptions,
  source: LogSource,
): Promise<void> {
  const matches = logMatcher({ sources: options.source, level: options.level, text: options.grep });
  const show = (line: LogLine): void => void (matches(line) && printLogLine(output, line));
  if (options.follow) {
    const ended = AbortSignal.any([interrupted, output.closed, ...(timeoutMs ? [AbortSignal.timeout(timeoutMs)] : [])]);
    source.follow((lines) => lines.forEach(show), ended);
    if (!ended.aborted) await once(ended, 'abort');
  } else {
    for await (const line of source.read()) show(line);
  }
  interrupted.throwIfAborted();
  output.succeed({});
}

export async function logs(invocation: Invocation, name: string, options: LogsOptions): Promise<void> {
  await new ClusterStore(name).mustExist();
  await printLogs(invocation, options, {
    read: () => readLogs(name),
    follow: (listener, signal) => followLogs(name, listener, signal),
  });
}
