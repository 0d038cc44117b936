import { type ChildProcess, spawn } from 'node:child_process';
import { constants } from 'node:os';
import { pipeline, type Readable, type Writable } from 'node:stream';
import { os } from '../os/index.ts';
import { eachLine } from './lines.ts';
import { sendSignal } from './signals.ts';

export interface Command {
  program: string;
  args: readonly string[];
  env: NodeJS.ProcessEnv;
  cwd?: string;
}

export interface Exit {
  ok: boolean;
  /** Completes "it …": `exited with code 1`, `was killed by SIGKILL`. */
  how: string;
}

export const TAIL_LINES = 20;

/** So that `close` comes even when a grandchild, which has outlived it, holds its output open for ever. */
export function releaseOutputAfterExit(child: ChildProcess): void {
  const release = (): void => [child.stdout, child.stderr].forEach((stream) => stream?.destroy());
  child.once('exit', () => setTimeout(release, 1000).unref());
}

/** A program that cannot outlive this process, and whose own children cannot outlive it. */
export class TetheredProcess {
  /** Resolves once the whole group has gone and its output has been read. */
  readonly exited: Promise<Exit>;
  protected readonly process: ChildProcess;

  constructor({ program, args, env, cwd }: Command, hasInput: boolean) {
    const [file, ...words] = os.tethered(program, args);
    const child = spawn(file, words, {
      env,
      cwd,
      detached: os.hasProcessGroups,
      windowsHide: true,
      stdio: [hasInput ? 'pipe' : 'ignore', 'pipe', 'pipe', 'pipe'],
    });
    this.process = child;
    child.once('exit', () => child.stdio[3]?.destroy());
    this.exited = new Promise((resolve) => {
      child.once('error', (error) => resolve({ ok: false, how: `could not be started (${error.message})` }));
      child.once('close', (code, signal) =>
        resolve({ ok: code === 0, how: signal ? `was killed by ${signal}` : `exited with code ${code}` }),
      );
    });
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  /** As a shell gives it: 128 plus the number of a signal that killed it. */
  get exitCode(): number | undefined {
    const { exitCode, signalCode } = this.process;
    return signalCode ? 128 + constants.signals[signalCode] : (exitCode ?? undefined);
  }

  get stdin(): Writable | null {
    return this.process.stdin;
  }

  output(stream: 'stdout' | 'stderr'): Readable | null {
    return this.process[stream];
  }

  /** Asks the process to stop, and kills it after `graceMs`. */
  async stop(graceMs: number): Promise<void> {
    this.#signal('SIGTERM');
    const deadline = setTimeout(() => this.#signal('SIGKILL'), graceMs);
    await this.exited;
    clearTimeout(deadline);
  }

  #signal(signal: NodeJS.Signals): void {
    const { pid, exitCode, signalCode } = this.process;
    // Until we have reaped it, its pid cannot belong to anyone else.
    if (pid !== undefined && exitCode === null && signalCode === null)
      sendSignal(os.hasProcessGroups ? -pid : pid, signal);
  }
}

/** A tethered process whose output is lines of text. */
export class Child extends TetheredProcess {
  readonly tail: string[] = [];

  constructor(command: Command, onLine: (line: string) => void, input?: Readable) {
    super(command, input !== undefined);
    const { stdin, stdout, stderr } = this.process;
    // If either end breaks, the input ends early and the program says what it made of that.
    if (input && stdin) pipeline(input, stdin, () => undefined);
    const remember = (line: string): void => {
      if (this.tail.push(line) > TAIL_LINES) this.tail.shift();
      onLine(line);
    };
    for (const stream of [stdout, stderr]) if (stream) eachLine(stream, remember);
    releaseOutputAfterExit(this.process);
  }
}
