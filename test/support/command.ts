import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
  /** The lines of a `--json` command. */
  events: any[];
  result: any;
}

/** A command that a test has started. */
export class Started {
  readonly child: ChildProcess;
  readonly done: Promise<Outcome>;
  readonly #progress = new EventEmitter();
  readonly #json: boolean;
  readonly #events: any[] = [];
  #parsedUpTo = 0;
  #stdout = '';
  #stderr = '';
  #closed = false;

  constructor([program, ...args]: string[], env: NodeJS.ProcessEnv, input?: string) {
    this.#json = args.includes('--json');
    // In a group of its own, as a terminal would run it.
    this.child = spawn(program, args, { env, detached: true });
    this.child.stdin!.on('error', () => {}).end(input);
    this.child.stdout!.setEncoding('utf8').on('data', (text) => {
      this.#stdout += text;
      this.#progress.emit('more');
    });
    this.child.stderr!.setEncoding('utf8').on('data', (text) => (this.#stderr += text));
    this.done = once(this.child, 'close').then(([code]) => {
      this.#closed = true;
      this.#progress.emit('more');
      return { code, stdout: this.#stdout, stderr: this.#stderr, events: this.events, result: this.events.at(-1) };
    });
  }

  get pid() {
    return this.child.pid!;
  }

  get stdout() {
    return this.#stdout;
  }

  /** Throws on a line that is not JSON, so every `--json` test also checks that there is none. */
  get events(): any[] {
    for (let end; this.#json && (end = this.#stdout.indexOf('\n', this.#parsedUpTo)) >= 0; this.#parsedUpTo = end + 1)
      this.#events.push(JSON.parse(this.#stdout.slice(this.#parsedUpTo, end)));
    return [...this.#events];
  }

  async until(wanted: (event: any) => boolean) {
    for (;;) {
      const found = this.events.find(wanted);
      if (found) return found;
      if (this.#closed) throw new Error(`It ended first:\n${this.#stdout.slice(-3000)}\n${this.#stderr}`);
      await once(this.#progress, 'more');
    }
  }

  untilStep(id: string) {
    return this.until((event) => event.type === 'step' && event.step.id === id && event.step.status === 'running');
  }

  /** Signals its whole group, as Ctrl-C does. */
  signal(signal: NodeJS.Signals) {
    if (this.child.exitCode === null && this.child.signalCode === null) process.kill(-this.pid, signal);
    return this.done;
  }
}

export function succeeded(outcome: Outcome) {
  if (outcome.code !== 0) throw new Error(`Exit ${outcome.code}:\n${outcome.stdout.slice(-3000)}\n${outcome.stderr}`);
  return outcome;
}
