// This process's input and output, as those of an action or a command.
import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import { StringDecoder } from 'node:string_decoder';
import { codeOf, SlipwayError } from '../../../shared/common/errors.ts';
import type { OutputName, Stdio } from '../../../shared/node/process/stdio.ts';
import { pause } from '../../../shared/node/async/wait.ts';
import { cannotWrite, type Output, printable, READER_LEFT } from '../output.ts';

const JSON_LIMIT_MIB = 16;
const INPUT_ENDS_WITHIN_MS = 1000;

/** Standard input is opened only when it is first read. */
export const standardInput: AsyncIterable<Buffer> = {
  [Symbol.asyncIterator]: () => process.stdin[Symbol.asyncIterator](),
};

/** A pipe that stays open counts, since its writer may only be slow. */
export async function isInputPiped(): Promise<boolean> {
  const { stdin } = process;
  if (stdin.isTTY) return false;
  const hasBytes = once(stdin, 'readable').then(() => stdin.readableLength > 0);
  return Promise.race([hasBytes, pause(INPUT_ENDS_WITHIN_MS).then(() => true)]);
}

/** Into a pipe or a file the bytes go as they are. A terminal gets only text that cannot drive it. */
export function printOutput(output: Output): Stdio['write'] {
  const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  return async (name, bytes) => {
    const stream = process[name];
    const shown = stream.isTTY ? printable(decoders[name].write(bytes)) : bytes;
    output.clearWait();
    const error = await new Promise((resolve) => stream.write(shown, resolve));
    if (!error) return;
    if (codeOf(error) !== 'EPIPE') throw cannotWrite(error);
    throw new SlipwayError(READER_LEFT, 'Its output was closed.', { remedy: '' });
  };
}

/** The output for a `--json` result, which is one line and so must be held whole. */
export class CollectedOutput {
  readonly #chunks: Record<OutputName, Buffer[]> = { stdout: [], stderr: [] };
  #bytes = 0;

  readonly write: Stdio['write'] = (name, bytes) => {
    this.#bytes += bytes.length;
    if (this.#bytes <= JSON_LIMIT_MIB << 20) return void this.#chunks[name].push(bytes);
    throw new SlipwayError('output-too-large', `The output is over ${JSON_LIMIT_MIB} MiB, the limit with --json.`, {
      remedy: 'Run it without --json, which has no limit.',
    });
  };

  /** Output that is not UTF-8 cannot be a JSON string, so its exact bytes get a field of their own. */
  fields(output: Output): Record<string, string> {
    const fields: Record<string, string> = {};
    for (const [name, chunks] of Object.entries(this.#chunks)) {
      const bytes = Buffer.concat(chunks);
      fields[name] = bytes.toString();
      if (isUtf8(bytes)) continue;
      fields[`${name}Base64`] = bytes.toString('base64');
      output.notice(`${name} is not UTF-8 text. The result has its exact bytes in ${name}Base64.`);
    }
    return fields;
  }
}
