import type * as z from 'zod/mini';
import { SlipwayError } from '../../common/errors.ts';
import { parseJson } from '../../common/json.ts';
import { readIfPresent, writePrivateFile } from './files.ts';

/** One kind of JSON file that we keep. Each carries its format version as `format`. */
export class StoredFormat<Value extends object> {
  readonly #format: number;
  readonly #schema: z.ZodMiniType<Value>;

  constructor(format: number, schema: z.ZodMiniType<Value>) {
    this.#format = format;
    this.#schema = schema;
  }

  async read(path: string): Promise<Value | undefined> {
    const text = await readIfPresent(path);
    if (text === undefined) return undefined;
    const data = parseJson(text);
    if (data === undefined) throw damaged(path, 'it is not whole JSON');
    const format = typeof data === 'object' && data !== null && 'format' in data ? data.format : undefined;
    if (typeof format !== 'number') throw damaged(path, 'it has no format version');
    if (format > this.#format) {
      throw new SlipwayError('state-too-new', `${path} was written by a newer Slipway (format ${format}).`, {
        remedy: 'Use that newer Slipway. Nothing was changed.',
      });
    }
    const parsed = this.#schema.safeParse(data);
    if (!parsed.success) throw damaged(path, `"${parsed.error.issues[0]?.path.join('.')}" is missing or wrong`);
    return parsed.data;
  }

  write(path: string, value: Value): Promise<void> {
    return writePrivateFile(path, this.textOf(value));
  }

  textOf(value: Value): string {
    return `${JSON.stringify({ format: this.#format, ...value }, undefined, 2)}\n`;
  }
}

function damaged(path: string, why: string): SlipwayError {
  return new SlipwayError('state-damaged', `${path} is damaged: ${why}.`, {
    remedy: 'Restore the file from a backup, or remove the cluster with `slipway cluster delete NAME --force`.',
  });
}
