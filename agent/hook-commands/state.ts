import type { HookCommand } from './command.ts';
import { givenPairs } from './string-map.ts';

const LIMITS = { keyBytes: 256, valueBytes: 64 * 1024, totalBytes: 2 * 1024 * 1024 };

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
      const pairs = await givenPairs(call, call.positionals);
      const { data } = call.context;
      const values = new Map([...data.values, ...pairs]);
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
