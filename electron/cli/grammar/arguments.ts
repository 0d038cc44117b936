// Options that several commands share.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { LOG_LEVELS } from '../../../shared/common/logs.ts';
import { parseDuration } from '../../../shared/common/duration.ts';

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined)
    throw new InvalidArgumentError('Give a duration such as 90s, 15m or 1h30m, of at most 24 days.');
  return ms;
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give a whole number, 0 or more.');
  return Number(text);
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function fingerprints(value: string, earlier?: string[]): string[] {
  if (!/^SHA256:[A-Za-z\d+/]{43}$/.test(value))
    throw new InvalidArgumentError('Give it as `ssh-keygen -l` prints it: SHA256: and 43 characters.');
  return collect(value, earlier);
}

export function withLogFilters(command: Command): Command {
  return command
    .option('-f, --follow', 'print the recent lines, then new ones until interrupted')
    .option('--source <process>', 'only this process; may be repeated', collect)
    .addOption(new Option('--level <level>', 'only this level and worse').choices(LOG_LEVELS))
    .option('--grep <text>', 'only lines that hold this text');
}
