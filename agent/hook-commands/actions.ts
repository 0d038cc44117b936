import { isFields, ownValue } from '../../shared/common/maps.ts';
import type { ActionRun, HookContext } from '../uniter/context.ts';
import { keyAndValue, UsageError } from './arguments.ts';
import type { HookCommand } from './command.ts';

const RESULT_KEY = /^[a-z\d]([a-z\d-]*[a-z\d])?$/;
const RESERVED_KEYS = ['stdout', 'stderr', 'stdout-encoding', 'stderr-encoding'];
const RESULTS_KIB = 256;
const DEEPEST_KEY = 32;

function actionOf({ action }: HookContext): ActionRun {
  if (!action) throw new Error('not running an action');
  return action;
}

function withValue(map: unknown, [key, ...deeper]: string[], value: string): unknown {
  if (key === undefined) return value;
  const before = isFields(map) ? map : {};
  return { ...before, [key]: withValue(ownValue(before, key), deeper, value) };
}

function resultPath(key: string): string[] {
  const path = key.split('.');
  if (RESERVED_KEYS.includes(key)) throw new UsageError(`the key "${key}" is reserved`);
  if (path.length > DEEPEST_KEY) throw new UsageError(`a key has at most ${DEEPEST_KEY} parts`);
  if (!path.every((part) => RESULT_KEY.test(part)))
    throw new UsageError(`invalid key "${key}": use lowercase letters, digits and inner hyphens, and dots to nest`);
  return path;
}

export const ACTION_COMMANDS = {
  'action-get': {
    usage: '[<key>[.<key>...]]',
    takes: [0, 1],
    run: ({ context, positionals: [path] }) =>
      (path?.split('.') ?? []).reduce<unknown>(
        (value, key) => (isFields(value) ? ownValue(value, key) : undefined),
        actionOf(context).params,
      ) ?? null,
  },
  'action-set': {
    usage: '<key>[.<key>...]=<value> ...',
    takes: [0, Infinity],
    run({ context, positionals }) {
      const action = actionOf(context);
      let results: unknown = action.results;
      for (const [key, value] of positionals.map(keyAndValue)) results = withValue(results, resultPath(key), value);
      if (Buffer.byteLength(JSON.stringify(results)) > RESULTS_KIB * 1024)
        throw new Error(`the results are over ${RESULTS_KIB} KiB, which is the limit`);
      action.results = results as ActionRun['results'];
    },
  },
  'action-log': {
    usage: '<message>',
    takes: [1, Infinity],
    run: ({ context, positionals }) => actionOf(context).onLog(positionals.join(' ')),
  },
  'action-fail': {
    usage: '[<message>]',
    takes: [0, 1],
    run({ context, positionals: [message] }) {
      actionOf(context).failure = message || 'The action failed and gave no reason.';
    },
  },
} satisfies Record<string, HookCommand>;
