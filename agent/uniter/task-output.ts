// Keeps what a task says small enough for the one object that holds it.
import type { TaskRecord } from '../../shared/models/records.ts';

/** A Secret holds 1 MiB. */
const RECORD_BYTES = 1020 * 1024;
const OUTPUT_BYTES = 256 * 1024;
const LOG_BYTES = 128 * 1024;
const LOG_LINE_LENGTH = 4000;

function storedBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

function endOf(text: string, bytes: number): string {
  let kept = text.slice(-bytes);
  while (kept && storedBytes(kept) > bytes) kept = kept.slice(Math.ceil(kept.length / 16));
  return kept === text ? text : `[The start is left out: the limit is ${Math.floor(bytes / 1024)} KiB.]\n${kept}`;
}

/** Of long output it keeps the end, and less of that when the request, the results and the log leave less room. */
export function withOutput(task: TaskRecord, { stdout, stderr } = { stdout: '', stderr: '' }): TaskRecord {
  const bytes = Math.min(OUTPUT_BYTES, Math.floor((RECORD_BYTES - storedBytes(task)) / 2));
  return { ...task, stdout: endOf(stdout, bytes), stderr: endOf(stderr, bytes) };
}

/** The lines from `action-log`, published as they come. It only grows, so a reader can follow it by its length. */
export class TaskLog {
  readonly lines: string[] = [];
  readonly #publish: (lines: string[]) => Promise<unknown>;
  #bytes = 0;
  #publishing = false;

  constructor(publish: (lines: string[]) => Promise<unknown>) {
    this.#publish = publish;
  }

  readonly add = (message: string): void => {
    if (this.#bytes > LOG_BYTES) return;
    const line = message.slice(0, LOG_LINE_LENGTH);
    this.#bytes += storedBytes(line) + 1;
    this.lines.push(this.#bytes > LOG_BYTES ? `[The rest is left out: the limit is ${LOG_BYTES / 1024} KiB.]` : line);
    if (!this.#publishing) void this.#catchUp();
  };

  async #catchUp(): Promise<void> {
    this.#publishing = true;
    for (let sent = 0; sent < this.lines.length;) {
      sent = this.lines.length;
      await this.#publish([...this.lines]).catch(() => undefined); // the task's result carries them all
    }
    this.#publishing = false;
  }
}
