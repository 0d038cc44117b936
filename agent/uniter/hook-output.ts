import { StringDecoder } from 'node:string_decoder';
import type { OutputName, Stdio } from '../../shared/node/process/stdio.ts';
import { collectAfter } from '../common/garbage.ts';
import { logTaken, LONGEST_LOG_TEXT } from '../common/log.ts';
import type { Log } from './host.ts';

/** Puts what a hook prints into the log, line by line. The hook waits while the log's reader is behind. */
export class HookOutput implements Stdio, Disposable {
  readonly #log: Log;
  readonly #decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  readonly #unfinished = { stdout: '', stderr: '' };

  constructor(log: Log) {
    this.#log = log;
  }

  async write(stream: OutputName, bytes: Buffer): Promise<void> {
    const lines = (this.#unfinished[stream] + this.#decoders[stream].write(bytes)).split('\n');
    const last = lines.at(-1) ?? '';
    this.#unfinished[stream] = last.length < LONGEST_LOG_TEXT ? (lines.pop() ?? '') : '';
    for (const line of lines) this.#emit(stream, line);
    collectAfter(bytes);
    await logTaken();
  }

  [Symbol.dispose](): void {
    for (const stream of ['stdout', 'stderr'] as const)
      this.#emit(stream, this.#unfinished[stream] + this.#decoders[stream].end());
  }

  #emit(stream: OutputName, line: string): void {
    if (line.trim()) this.#log(stream === 'stderr' ? 'warn' : 'info', line.replace(/\r$/, ''));
  }
}
