import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { formatLogLine, logMatcher, type LogFilter, type LogLine } from '../../shared/common/logs.ts';
import { checkWritable, writeUserFile } from '../../shared/node/storage/user-output.ts';

const CHUNK_LENGTH = 64 * 1024;

/** Replaces the file and does not write into it, so a secret is never in one that others can read or hold open. */
export async function saveText(path: string, text: string): Promise<void> {
  await checkWritable(path);
  await writeUserFile(path, Buffer.from(text));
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
