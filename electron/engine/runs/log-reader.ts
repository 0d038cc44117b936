import { type FileHandle, open } from 'node:fs/promises';
import { parseJson } from '../../../shared/common/json.ts';
import { LOG_LEVELS, type LogLine } from '../../../shared/common/logs.ts';
import { pause } from '../../../shared/node/async/wait.ts';
import { unlessMissing } from '../../../shared/node/storage/files.ts';
import { olderLogOf } from './log-writer.ts';

const FOLLOW_EVERY_MS = 100;
const QUIET_EVERY_MS = 400;
const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 10;

/** Skips a file's header, and a line that a crash cut short. */
function parseLine(text: string): LogLine[] {
  const line = (parseJson(text) ?? {}) as LogLine;
  const isWhole = Number.isFinite(line.time) && typeof line.source === 'string' && typeof line.text === 'string';
  return isWhole && LOG_LEVELS.includes(line.level) ? [line] : [];
}

/** Reads on through one log, and across its rotations. */
class LogCursor {
  readonly #file: string;
  /** How much of what is already there to read. */
  #backlogBytes: number;
  #inode: number | undefined;
  #offset = 0;

  constructor(file: string, backlogBytes: number) {
    this.#file = file;
    this.#backlogBytes = backlogBytes;
  }

  async newLines(): Promise<LogLine[]> {
    await using current = await unlessMissing(open(this.#file));
    const backlog = this.#backlogBytes;
    this.#backlogBytes = Infinity;
    if (!current) return [];
    const { ino, size } = await current.stat();
    if (ino === this.#inode && size >= this.#offset) return await this.#readOn(current, size);

    const earlier = await this.#restOfOlder(backlog - size);
    this.#inode = ino;
    this.#offset = Math.max(0, size - backlog);
    return earlier.concat(await this.#readOn(current, size));
  }

  async #restOfOlder(atMostBytes: number): Promise<LogLine[]> {
    await using older = await unlessMissing(open(olderLogOf(this.#file)));
    if (!older || atMostBytes <= 0) return [];
    const { ino, size } = await older.stat();
    if (ino !== this.#inode) this.#offset = Math.max(0, size - atMostBytes);
    return await this.#readOn(older, size);
  }

  async #readOn(handle: FileHandle, size: number): Promise<LogLine[]> {
    const batches: LogLine[][] = [];
    while (this.#offset < size) {
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - this.#offset));
      const { bytesRead } = await handle.read(chunk, 0, chunk.length, this.#offset);
      const end = chunk.subarray(0, bytesRead).lastIndexOf(NEWLINE) + 1;
      // A last line without its newline is still being written.
      if (end === 0 && bytesRead < CHUNK_BYTES) break;
      this.#offset += end || bytesRead;
      batches.push(
        chunk
          .toString('utf8', 0, end - 1)
          .split('\n')
          .flatMap(parseLine),
      );
    }
    return batches.flat();
  }
}

async function merged(cursors: readonly LogCursor[]): Promise<LogLine[]> {
  const lists = await Promise.all(cursors.map((cursor) => cursor.newLines()));
  return lists.flat().toSorted((a, b) => a.time - b.time);
}

/** Every line that these logs hold, in time order. */
export function readLogFiles(files: readonly string[]): Promise<LogLine[]> {
  return merged(files.map((file) => new LogCursor(file, Infinity)));
}

/** Calls `listener` with the last `backlogBytes` of each log, then with each batch of new lines, until `signal` aborts. */
export async function followLogFiles(
  files: readonly string[],
  backlogBytes: number,
  listener: (lines: LogLine[]) => void,
  signal: AbortSignal,
): Promise<void> {
  const cursors = files.map((file) => new LogCursor(file, backlogBytes));
  // Polled, because a busy log would fire a file watch thousands of times a second.
  for (let first = true; !signal.aborted; first = false) {
    const lines = await merged(cursors).catch(() => []);
    if (!signal.aborted && (first || lines.length > 0)) listener(lines);
    await pause(lines.length > 0 ? FOLLOW_EVERY_MS : QUIET_EVERY_MS, signal).catch(() => undefined);
  }
}
