// Keeps what a task says small enough for the one object that holds it.
import type { OutputName, Stdio } from '../../shared/node/process/stdio.ts';
import { START_LEFT_OUT } from '../../shared/common/cut-text.ts';
import type { TaskRecord } from '../../shared/common/models/records.ts';
import { collectAfter } from '../common/garbage.ts';

/** A Secret holds 1 MiB. */
const RECORD_BYTES = 1020 * 1024;
const OUTPUT_BYTES = 256 * 1024;
const LOG_BYTES = 128 * 1024;

function storedBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

function endOf(text: string, bytes: number): string {
  let kept = text.slice(-bytes);
  while (kept && storedBytes(kept) > bytes) kept = kept.slice(Math.ceil(kept.length / 16));
  return kept === text ? text : `${START_LEFT_OUT} the limit is ${Math.floor(bytes / 1024)} KiB.]\n${kept}`;
}

/** The end of a task's output, for when no caller takes it as it comes. */
export class OutputTail implements Stdio {
  readonly #chunks: Record<OutputName, Buffer[]> = { stdout: [], stderr: [] };
  readonly #bytes = { stdout: 0, stderr: 0 };

  /** Keeps more than fits, so that `withOutput` sees when some output is left out. */
  write(stream: OutputName, bytes: Buffer): void {
    const chunks = this.#chunks[stream];
    chunks.push(bytes);
    this.#bytes[stream] += bytes.length;
    while (this.#bytes[stream] - (chunks[0]?.length ?? 0) > OUTPUT_BYTES)
      this.#bytes[stream] -= chunks.shift()?.length ?? 0;
    collectAfter(bytes);
  }

  text(): Record<OutputName, string> {
    const { stdout, stderr } = this.#chunks;
    return { stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() };
  }
}

/** Keeps the end of long output, and less of it when the request, the results and the log leave less room. */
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

  readonly add = (line: string): void => {
    if (this.#bytes > LOG_BYTES) return;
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
