// One script, run as root through one `ssh`.
import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { unlessAborted } from '../../../../../shared/node/async/wait.ts';
import {
  releaseOutputAfterExit,
  TAIL_LINES,
  TetheredProcess,
  type Command,
} from '../../../../../shared/node/process/child.ts';
import { eachLine } from '../../../../../shared/node/process/lines.ts';
import { SYSTEM_PATH } from '../../../../../shared/node/process/programs.ts';
import type { OutputName } from '../../../../../shared/node/process/stdio.ts';
import { NODE_FOLDERS } from '../../../components/node-layout.ts';
import { cutFailure, loginFailure } from './failures.ts';
import { script, sh } from './script.ts';
import { LOGIN_LIMIT_MS } from './shared-connection.ts';
import { destinationOf, type Route, sshCommand } from './ssh-command.ts';

export const HOST_PATH = `${NODE_FOLDERS.bin}:${SYSTEM_PATH}`;
const MAX_OUTPUT_MB = 16;

/**
 * The login shell sees only two words in single quotes, which csh and fish read as sh does. The script is the first
 * line of the input, so it is in no process's arguments, and `read` leaves the rest of the input to it.
 */
const REMOTE_COMMAND =
  `sh -c 'if [ "$(id -u)" = 0 ]; then exec sh -c "$0"; else exec sudo -n sh -c "$0"; fi' ` +
  `'read -r script && eval "$(echo "$script" | base64 -d)"'`;

/** The first mark ends whatever banners and rc files print. Without the last, the connection was cut. */
function framed(body: string, mark: string): string {
  return script(
    sh`export PATH=${HOST_PATH} LC_ALL=C; umask 022; cd /; unset script`,
    sh`echo ${mark}; echo ${mark} >&2`,
    sh`(set -eu; eval ${body})`,
    sh`echo ${mark}$?`,
  );
}

export type Input = string | Buffer | AsyncIterable<Buffer>;

export interface SessionOptions {
  signal: AbortSignal;
  controlPath: string;
  input?: Input | undefined;
  onLine: (line: string, stream: OutputName) => void;
}

class Ssh extends TetheredProcess {
  constructor(command: Command) {
    super(command, true);
    releaseOutputAfterExit(this.process);
  }
}

/** Gives the script's exit status. Throws if it did not start, or its end was not seen. */
export async function runSession(route: Route, body: string, options: SessionOptions): Promise<number> {
  const { signal, controlPath, input, onLine } = options;
  signal.throwIfAborted();
  const mark = `slipway-${randomBytes(8).toString('hex')}:`;
  const ssh = new Ssh(sshCommand(route, { settings: { ControlPath: controlPath }, remote: REMOTE_COMMAND }));
  const failed = new AbortController();
  const begun = new Set<OutputName>();
  const noise: string[] = [];
  let status: number | undefined;
  const notStarted = (...more: string[]): SlipwayError => loginFailure(destinationOf(route), [...noise, ...more]);
  const limit = setTimeout(() => failed.abort(notStarted('The login timed out.')), LOGIN_LIMIT_MS);

  function hear(line: string, stream: OutputName): void {
    const [text = '', afterMark] = line.split(mark);
    if (!begun.has(stream)) {
      if (afterMark !== undefined) begun.add(stream);
      else if (noise.push(line) > TAIL_LINES) noise.shift();
      if (begun.size > 0) clearTimeout(limit);
    } else if (stream === 'stderr' || status === undefined) {
      if (afterMark) status = Number(afterMark);
      if (text) onLine(text, stream);
    }
  }
  for (const name of ['stdout', 'stderr'] as const) {
    const stream = ssh.output(name);
    if (stream) eachLine(stream, (line) => hear(line, name), MAX_OUTPUT_MB << 20);
  }
  let outputBytes = 0;
  ssh.output('stdout')?.on('data', (chunk: string) => {
    if ((outputBytes += chunk.length) <= MAX_OUTPUT_MB << 20) return;
    const message = `A command on ${route.address} printed more than ${MAX_OUTPUT_MB} MB.`;
    failed.abort(new SlipwayError('output-too-large', message, { remedy: 'Look at the host’s log for the reason.' }));
  });

  async function* allInput(): AsyncGenerator<string | Buffer> {
    yield `${Buffer.from(framed(body, mark)).toString('base64')}\n`;
    if (typeof input === 'string' || Buffer.isBuffer(input)) return yield input;
    const source = Readable.from(input ?? [], { objectMode: false });
    // A source that fails must not look like one that has ended. A script that reads no more says why itself.
    source.once('error', (error) => !ssh.stdin?.destroyed && failed.abort(error));
    yield* source;
  }
  if (ssh.stdin) pipeline(allInput, ssh.stdin).catch(() => undefined);

  try {
    await unlessAborted(ssh.exited, AbortSignal.any([signal, failed.signal]));
  } finally {
    clearTimeout(limit);
    await ssh.stop(0);
  }
  if (status !== undefined) return status;
  const failure = notStarted();
  // A shared connection that breaks ends its sessions with 255, and often without a word.
  const isSilentBreak = ssh.exitCode === 255 && controlPath !== 'none' && failure.code === 'ssh-failed';
  throw begun.size > 0 || isSilentBreak ? cutFailure(destinationOf(route)) : failure;
}
