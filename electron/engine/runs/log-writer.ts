import { appendFileSync, renameSync, statSync } from 'node:fs';
import type { LogLine } from '../../../shared/common/logs.ts';

const LOG_FORMAT = 1;
const FLUSH_MS = 50;
const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** The file that a full log is renamed to. The one before that is lost, which bounds the disk used. */
export function olderLogOf(file: string): string {
  return `${file}.1`;
}

/** Appends lines to a log file, one JSON object each, in batches. */
export class LogWriter implements Disposable {
  readonly #file: string;
  #pending = '';
  /** The last write may have been killed, or run out of disk, in the middle of a line. */
  #separator = '\n';
  #timer: NodeJS.Timeout | undefined;

  constructor(file: string) {
    this.#file = file;
  }

  write(line: LogLine): void {
    this.#pending += `${JSON.stringify(line)}\n`;
    this.#timer ??= setTimeout(() => this.flush(), FLUSH_MS);
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const batch = this.#pending;
    this.#pending = '';
    if (batch === '') return;
    try {
      const size = statSync(this.#file, { throwIfNoEntry: false })?.size ?? 0;
      const full = size >= MAX_FILE_BYTES;
      if (full) renameSync(this.#file, olderLogOf(this.#file));
      const header = full || size === 0 ? `${JSON.stringify({ format: LOG_FORMAT })}\n` : this.#separator;
      this.#separator = '';
      appendFileSync(this.#file, header + batch, { mode: 0o600 });
    } catch {
      // A log that cannot be written must not stop the work, least of all a delete that frees the disk.
      this.#separator = '\n';
    }
  }

  [Symbol.dispose](): void {
    this.flush();
  }
}
