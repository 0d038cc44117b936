import { stripVTControlCharacters, styleText } from 'node:util';
import { type Failure, InputError, toFailure } from '../../shared/errors.ts';

type Style = Parameters<typeof styleText>[0];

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

/** Text from a log or a file must not be able to drive the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replaceAll(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** Results go to standard output and progress to standard error; with `--json`, both are objects on standard output. */
export class Output {
  readonly json: boolean;
  readonly #closed = new AbortController();
  #exitCode = 0;

  constructor(json: boolean) {
    this.json = json;
    // A reader that leaves, such as `head`, must not crash a run halfway.
    process.stdout.on('error', () => this.#closed.abort());
    process.stderr.on('error', () => undefined);
  }

  /** Aborts when nobody reads standard output any more. */
  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  event(event: { type: string } & Record<string, unknown>): void {
    if (this.json) process.stdout.write(`${JSON.stringify(event)}\n`);
  }

  print(text: string): void {
    if (!this.json) process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
  }

  progress(text: string): void {
    if (!this.json) process.stderr.write(`${text}\n`);
  }

  style(style: Style, text: string, stream: NodeJS.WriteStream = process.stderr): string {
    return styleText(style, text, { stream });
  }

  succeed(result: object, text?: string): void {
    this.event({ type: 'result', ok: true, ...result });
    if (text) this.print(text);
  }

  fail(error: unknown): void {
    const failure = error instanceof Reported ? error.failure : toFailure(error);
    this.#exitCode = failure.code === 'interrupted' ? 130 : error instanceof InputError ? 2 : 1;
    this.event({ type: 'result', ok: false, error: failure, ...(error instanceof Reported ? error.extra : {}) });
    const { step, message, remedy, logTail } = failure;
    if (failure.code === 'interrupted') return this.progress(`${message} ${remedy}`);
    this.progress(`${this.style(['red', 'bold'], step ? `Failed at "${step}":` : 'Error:')} ${printable(message)}`);
    if (logTail)
      this.progress(this.style('dim', ['Last lines:', ...logTail.map((line) => `  ${printable(line)}`)].join('\n')));
    this.progress(printable(remedy));
  }

  /** Skips the clean-up. Our children end with us regardless. */
  leaveNow(error: unknown): never {
    this.fail(error);
    process.exit(this.#exitCode);
  }

  /** Waits for a slow reader to get everything, then exits whatever is still open. */
  async exit(): Promise<never> {
    await Promise.all(
      [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
    );
    process.exit(this.#exitCode);
  }
}
