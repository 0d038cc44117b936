import { once } from 'node:events';
import { formatLogLine, type LogLevel, type LogLine, logMatcher } from '../../shared/logs.ts';
import { ClusterStore } from '../clusters/store.ts';
import { followLogs, readLogs } from '../clusters/watches.ts';
import type { Invocation } from './invocation.ts';
import { type Output, printable } from './output.ts';

export interface LogsOptions {
  follow?: boolean;
  source?: string[];
  level?: LogLevel;
  grep?: string;
}

function printLogLine(output: Output, line: LogLine): void {
  output.event({ type: 'log', ...line });
  output.print(printable(formatLogLine(line)));
}

export async function logs(
  { output, interrupted, timeoutMs }: Invocation,
  name: string,
  options: LogsOptions,
): Promise<void> {
  const matches = logMatcher({ sources: options.source, level: options.level, text: options.grep });
  const show = (line: LogLine): void => void (matches(line) && printLogLine(output, line));
  if (options.follow) {
    await new ClusterStore(name).mustExist();
    const ended = AbortSignal.any([interrupted, output.closed, ...(timeoutMs ? [AbortSignal.timeout(timeoutMs)] : [])]);
    followLogs(name, (lines) => lines.forEach(show), ended);
    if (!ended.aborted) await once(ended, 'abort');
  } else {
    for await (const line of readLogs(name)) show(line);
  }
  interrupted.throwIfAborted();
  output.succeed({});
}
