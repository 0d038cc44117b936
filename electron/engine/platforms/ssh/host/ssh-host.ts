// One of the user's servers, on which scripts run as root.
import { cutText } from '../../../../../shared/common/cut-text.ts';
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { Semaphore } from '../../../../../shared/node/async/semaphore.ts';
import { backoff, pause } from '../../../../../shared/node/async/wait.ts';
import { TAIL_LINES } from '../../../../../shared/node/process/child.ts';
import type { OutputName } from '../../../../../shared/node/process/stdio.ts';
import { isConnectionFailure, ScriptError } from './failures.ts';
import { followJobScript, forgetJobScript, JOB_LOST, JOB_STATES, type JobState, jobStateScript } from './jobs.ts';
import { refusalOf, writeFileScript } from './record.ts';
import { type Input, runSession } from './session.ts';
import { SharedConnection } from './shared-connection.ts';
import type { Route } from './ssh-command.ts';

export type { JobState };

/** sshd allows ten sessions on a connection. */
const SESSIONS_AT_ONCE = 8;
const RECONNECT_LIMIT_MS = 120_000;
const MAX_CUTS = 20;
const MAX_LINE_LENGTH = 16_384;

export interface SshOptions {
  /** For `ssh -F`. */
  configFile?: string | undefined;
  /** Hears what Slipway does on the host, what scripts write to standard error, and all that jobs write. */
  log?: (line: string) => void;
}

export interface RunOptions {
  signal: AbortSignal;
  /** The script's standard input. */
  input?: Input;
  /** Hears both standard output and standard error, in place of `log`. */
  onLine?: (line: string) => void;
  /** Completes "Could not … on HOST", such as `join the cluster`. */
  what?: string;
  /** What the user should do if the script fails. */
  remedy?: string;
}

/** kubeadm prints its join token and its certificate key. */
function forLog(line: string): string {
  return cutText(line, MAX_LINE_LENGTH)
    .replaceAll(/\b([a-z0-9]{6})\.[a-z0-9]{16}\b/g, '$1.****')
    .replaceAll(/(--certificate-key[ =])\w+/g, '$1****');
}

/** Scripts are for a POSIX shell with `set -eu`, and have Slipway's programs first on their PATH. */
export class SshHost {
  readonly address: string;
  readonly log: (line: string) => void;
  readonly route: Route;
  readonly #connection: SharedConnection;
  readonly #sessions = new Semaphore(SESSIONS_AT_ONCE);
  /** How many scripts it has run to their end. */
  #answered = 0;

  constructor(address: string, { configFile, log = () => undefined }: SshOptions = {}) {
    this.address = address;
    this.log = log;
    this.route = { address, configFile };
    this.#connection = new SharedConnection(this.route);
  }

  /** Gives the lines of its standard output that are not blank. They may hold secrets, and go to no log or error. */
  async run(script: string, options: RunOptions): Promise<string> {
    const output: string[] = [];
    const tail: string[] = [];
    const status = await this.#session(script, options, (line, stream) => {
      if (stream === 'stdout') output.push(line);
      if (stream === 'stderr' || options.onLine) this.#hear(line, tail, options);
    });
    if (status !== 0) throw this.#failure(status, tail, options);
    return output.join('\n');
  }

  /**
   * Runs a script once on a claimed host, whatever becomes of the connection or of us. A later call with the same
   * `name` follows that job from its first line and ends as it did, until `forgetJob`.
   */
  async runToEnd(name: string, script: string, options: Omit<RunOptions, 'input'>): Promise<void> {
    const tail: string[] = [];
    let seen = 0;
    const follow = (): Promise<number> =>
      this.#session(followJobScript(name, script, seen), options, (line, stream) => {
        if (stream === 'stdout') seen++;
        this.#hear(line, tail, options);
      });
    const status = await this.acrossCuts(follow, options.signal);
    if (status === JOB_LOST) {
      const message = `Could not ${options.what ?? `finish ${name}`} on ${this.address}: the host went down, or the job was killed.`;
      throw new SlipwayError('job-lost', message, { remedy: options.remedy ?? 'Try again.', logTail: tail });
    }
    if (status !== 0) throw this.#failure(status, tail, options);
  }

  async jobState(name: string, signal: AbortSignal): Promise<JobState> {
    const said = await this.run(jobStateScript(name), { signal, what: `look at the job ${name}` });
    return JOB_STATES.find((state) => state === said) ?? 'lost';
  }

  /** Kills the job if it is running. Its name can then be used again. */
  async forgetJob(name: string, signal: AbortSignal): Promise<void> {
    await this.run(forgetJobScript(name), { signal, what: `end the job ${name}` });
  }

  /** For small files. On a claimed host it is recorded, so that `cleanHost` undoes it. */
  async writeFile(
    path: string,
    contents: string | Buffer,
    { signal, mode }: { signal: AbortSignal; mode?: number },
  ): Promise<void> {
    await this.run(writeFileScript({ path, contents, mode }), { signal, what: `write ${path}` });
  }

  /** Repeats `task` after a cut, once the host answers again. A host that does not answer at all fails at once. */
  async acrossCuts<Result>(task: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    let [cuts, failures, deadline] = [0, 0, 0];
    for (;;) {
      const answered = this.#answered;
      try {
        return await task();
      } catch (error) {
        if (!isConnectionFailure(error)) throw error;
        if (error.code === 'ssh-cut' || this.#answered > answered) {
          if (++cuts > MAX_CUTS) throw error;
          [failures, deadline] = [0, Date.now() + RECONNECT_LIMIT_MS];
          this.log(`${error.message} Waiting up to ${RECONNECT_LIMIT_MS / 60_000} min for the host.`);
        }
        if (Date.now() > deadline) throw error;
        await pause(backoff({ firstMs: 250, longestMs: 3000 }, ++failures), signal);
      }
    }
  }

  /** Optional: an idle connection ends by itself, and never keeps this process running. */
  close(): Promise<void> {
    return this.#connection.close();
  }

  async #session(
    script: string,
    { signal, input }: RunOptions,
    onLine: (line: string, stream: OutputName) => void,
  ): Promise<number> {
    const session = (controlPath: string): Promise<number> =>
      runSession(this.route, script, { signal, controlPath, input, onLine });
    const status = await this.#sessions.run(() => this.#connection.use(session, signal), signal);
    this.#answered++;
    return status;
  }

  #hear(line: string, tail: string[], { onLine = this.log }: RunOptions): void {
    const shown = forLog(line);
    if (tail.push(shown) > TAIL_LINES) tail.shift();
    onLine(shown);
  }

  #failure(status: number, logTail: string[], { what = 'run a command', remedy }: RunOptions): SlipwayError {
    const isFull = logTail.some((line) => /no space left on device/i.test(line));
    const why = logTail.findLast((line) => !line.startsWith('To see the stack trace')) ?? `it exited with ${status}.`;
    return (
      refusalOf(status, this.address) ??
      new ScriptError(`Could not ${what} on ${this.address}: ${why}`, status, {
        remedy: isFull
          ? `Free some disk space on ${this.address}, then try again.`
          : (remedy ?? 'Correct that on the host, then try again.'),
        logTail,
      })
    );
  }
}
