import { InputError } from '../../../shared/common/errors.ts';
import { unlessAborted } from '../../../shared/node/async/wait.ts';

const MAX_BYTES = 64 * 1024;

async function readBounded(what: string): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk as Buffer]);
    if (bytes.length <= MAX_BYTES) continue;
    throw new InputError('usage', `Standard input is over ${MAX_BYTES / 1024} KiB, the limit for ${what}.`, {
      remedy: 'Check what is piped into this command.',
    });
  }
  return bytes.toString().replace(/\r?\n$/, '');
}

/** One value, without its line end. `what` completes "the limit for …". */
export function readStandardInput(what: string, signal: AbortSignal): Promise<string> {
  return unlessAborted(readBounded(what), signal);
}
