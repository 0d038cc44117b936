import { setImmediate } from 'node:timers/promises';
import { stripVTControlCharacters, styleText } from 'node:util';
import { codeOf, type Failure, InputError, messageOf, SlipwayError, toFailure } from '../../shared/common/errors.ts';

export const CLEAR_LINE = '\r\x1b[K';

/** The code of a failure that needs no words: what reads the output, such as `head`, wants no more. */
export const READER_LEFT = 'reader-left';
/** As a shell gives them for SIGINT and SIGPIPE. */
const EXIT_CODES = new Map([
  ['interrupted', 130],
  [READER_LEFT, 141],
]);

type Style = Parameters<typeof styleText>[0];

/** Plain text, or text in a style. */
export type Piece = string | readonly [style: Style, text: string];

/** A failure that a run has already put into words. */
export class Reported extends Error {
  readonly failure: Failure;
  readonly extra: object;

  constructor(failure: Failure, extra: object = {}) {
    super(failure.message);
    this.failure = failure;
    this.extra = extra;
  }
}

export function cannotWrite(cause: unknown): SlipwayError {
  return new SlipwayError('output-failed', `The output could not all be written: ${messageOf(cause)}.`, {
    remedy: 'Make room where it goes, or send it elsewhere.',
  });
}

/** Text from a log or a file must not be able to drive the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replaceAll(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

function lineOf(stream: NodeJS.WriteStream, pieces: readonly Piece[]): string {
  const line = pieces
    .map((piece) =>
      typeof piece === 'string' ? printable(piece) : styleText(piece[0], printable(piece[1]), { stream }),
    )
    .join('');
  return line.endsWith('\n') ? line : `${line}\n`;
}

/** Results go to standard output and progress to standard error; with `--json`, both are objects on standard output. */
export class Output {
  readonly json: boolean;
  readonly #closed = new AbortController();
  #exitCode = 0;
  #isWaitShown = false;

  constructor(json: boolean) {
    this.json = json;
    // A reader that leaves, such as `head`, must not crash a run halfway.
    process.stdout.on('error', (error) => this.#closed.abort(error));
    process.stderr.on('error', () => undefined);
  }

  /** Aborts when nobody reads standard output any more. */
  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  event(event: { type: string } & Record<string, unknown>): void {
    if (this.json) process.stdout.write(`${JSON.stringify(event)}\n`);
  }

  print(...pieces: Piece[]): void {
    this.#write(process.stdout, lineOf(process.stdout, pieces));
  }

  progress(...pieces: Piece[]): void {
    this.#write(process.stderr, lineOf(process.stderr, pieces));
  }

  /** On a terminal, whatever comes next replaces it. One that needs more than a line stays, whole. */
  waiting(text: string): void {
    const { isTTY, columns } = process.stderr;
    const line = lineOf(process.stderr, [['dim', text]]);
    const isReplaceable = isTTY && process.env.TERM !== 'dumb' && text.length < columns && !/[\t\n]/.test(text);
    this.#write(process.stderr, isReplaceable ? line.trimEnd() : line);
    this.#isWaitShown = isReplaceable && !this.json;
  }

  /** For what writes to the terminal by itself. */
  clearWait(): void {
    if (this.#isWaitShown) process.stderr.write(CLEAR_LINE);
    this.#isWaitShown = false;
  }

  #write(stream: NodeJS.WriteStream, text: string): void {
    if (this.json) return;
    this.clearWait();
    stream.write(text);
  }

  notice(message: string): void {
    this.event({ type: 'notice', message });
    this.progress(['yellow', '!'], ` ${message}`);
  }

  /** For a document, or another program's output: into a pipe or a file, it goes as it is. */
  verbatim(text: string, stream: NodeJS.WriteStream = process.stdout): void {
    this.#write(stream, stream.isTTY ? printable(text) : text);
  }

  succeed(result: object, text?: string): void {
    this.event({ type: 'result', ok: true, ...result });
    if (text) this.print(text);
  }

  fail(error: unknown): void {
    const failure = error instanceof Reported ? error.failure : toFailure(error);
    this.#exitCode = EXIT_CODES.get(failure.code) ?? (error instanceof InputError ? 2 : 1);
    this.event({ type: 'result', ok: false, error: failure, ...(error instanceof Reported ? error.extra : {}) });
    const { step, message, remedy, logTail } = failure;
    if (failure.code === READER_LEFT) return;
    if (failure.code === 'interrupted') return this.progress(`${message} ${remedy}`);
    this.progress([['red', 'bold'], step ? `Failed at "${step}":` : 'Error:'], ` ${message}`);
    if (logTail) this.progress(['dim', ['Last lines:', ...logTail].join('\n  ')]);
    this.progress(remedy);
  }

  /** Skips the clean-up. Our children end with us regardless. */
  leaveNow(error: unknown): never {
    this.fail(error);
    process.exit(this.#exitCode);
  }

  /** Waits for a slow reader to get everything, then exits whatever is still open. */
  async exit(): Promise<never> {
    this.clearWait();
    const taken = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise((resolve) => stream.write('', resolve));
    await taken(process.stdout);
    await setImmediate(); // a stream tells of an error after its callbacks
    const { aborted, reason } = this.#closed.signal as { aborted: boolean; reason: unknown };
    if (aborted && codeOf(reason) !== 'EPIPE' && this.#exitCode === 0) {
      process.stderr.write(`Error: ${cannotWrite(reason).message}\n`);
      this.#exitCode = 1;
    }
    await taken(process.stderr);
    process.exit(this.#exitCode);
  }
}
