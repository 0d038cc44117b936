import { isMap, isScalar, parseDocument } from 'yaml';
import { keyAndValue } from './arguments.ts';
import { type HookCommand, readText } from './command.ts';

const LIMITS = { keyBytes: 256, valueBytes: 64 * 1024, totalBytes: 2 * 1024 * 1024 };

/** A YAML or JSON map whose scalars stay the text that they were written as. */
export function parseStringMap(text: string): [string, string][] {
  const { contents, errors } = parseDocument(text, { schema: 'failsafe', uniqueKeys: false });
  // The parser's own message quotes the text, which may be a secret.
  if (errors[0]) throw new Error(`the input is not valid YAML or JSON at line ${errors[0].linePos?.[0].line ?? 1}`);
  if (contents === null) return [];
  if (!isMap(contents)) throw new Error('the input must be a map of strings');
  return contents.items.map(({ key, value }) => {
    if (!isScalar(key) || !(value === null || isScalar(value))) throw new Error('the input must be a map of strings');
    return [key.source ?? '', value?.source ?? ''];
  });
}

function checkLimits(values: Map<string, string>): void {
  let total = 0;
  for (const [key, value] of values) {
    const [keyBytes, valueBytes] = [Buffer.byteLength(key), Buffer.byteLength(value)];
    if (keyBytes > LIMITS.keyBytes) throw new Error(`a key is over ${LIMITS.keyBytes} bytes, which is the limit`);
    if (valueBytes > LIMITS.valueBytes) throw new Error(`the value of "${key}" is over 64 KiB, which is the limit`);
    total += keyBytes + valueBytes;
  }
  if (total > LIMITS.totalBytes) throw new Error("the unit's state is over 2 MiB, which is the limit");
}

export const STATE_COMMANDS = {
  'state-set': {
    usage: '[--file <path>] [<key>=<value> ...]',
    flags: { file: 'value' },
    takes: [0, Infinity],
    async run(call) {
      const path = call.values.get('file');
      const fromFile = path ? parseStringMap(await readText(call, path)) : [];
      const { data } = call.context;
      const values = new Map([...data.values, ...fromFile, ...call.positionals.map(keyAndValue)]);
      checkLimits(values);
      data.values = [...values];
    },
  },
  'state-get': {
    usage: '[--strict] [<key>]',
    flags: { strict: 'switch' },
    takes: [0, 1],
    run({ context: { data }, positionals: [key = '-'], switches }) {
      if (key === '-') return Object.fromEntries(data.values);
      const value = data.values.find(([name]) => name === key)?.[1];
      if (value === undefined && switches.has('strict')) throw new Error(`key "${key}" not found`);
      return value ?? '';
    },
  },
  'state-delete': {
    usage: '<key>',
    takes: [1, 1],
    run({ context: { data }, positionals: [key] }) {
      data.values = data.values.filter(([name]) => name !== key);
    },
  },
} satisfies Record<string, HookCommand>;
