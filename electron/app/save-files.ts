import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import writeFileAtomic from 'write-file-atomic';
import { formatLogLine, logMatcher, type LogFilter, type LogLine } from '../../shared/logs.ts';

const CHUNK_LENGTH = 64 * 1024;

/** Replaces the file and does not write into it, so the secret is never in one that others can read or hold open. */
export async function saveSecret(path: string, text: string): Promise<void> {
  await writeFileAtomic(path, text, { mode: 0o600 });
}

type Lines = AsyncIterable<LogLine> | Iterable<LogLine>;

export async function saveLog(path: string, lines: Lines, filter: LogFilter): Promise<void> {
  await pipeline(formatInChunks(lines, logMatcher(filter)), createWriteStream(path, { mode: 0o600 }));
}

async function* formatInChunks(lines: Lines, matches: (line: LogLine) => boolean): AsyncGenerator<string> {
  let chunk = '';
  for await (const line of lines) {
    if (matches(line)) chunk += `${formatLogLine(line)}\n`;
    if (chunk.length >= CHUNK_LENGTH) {
      yield chunk;
      chunk = '';
    }
  }
  yield chunk;
}
