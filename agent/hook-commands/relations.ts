// The answers for a charm that is related to nothing.
import type { FlagKinds } from './arguments.ts';
import { UsageError } from './arguments.ts';
import type { Call, HookCommand } from './command.ts';

export const RELATION_FLAGS: FlagKinds = { relation: 'value', r: '--relation' };

/** `ops` looks for "relation not found". */
export function refuseRelation({ values }: Call): never {
  const id = values.get('relation');
  throw new UsageError(id ? `invalid value "${id}" for option -r: relation not found` : 'no relation id specified');
}

function inRelation(usage: string): HookCommand {
  const flags: FlagKinds = { ...RELATION_FLAGS, app: 'switch', file: 'value' };
  return { usage: `-r <id> ${usage}`, flags, takes: [0, Infinity], run: refuseRelation };
}

export const RELATION_COMMANDS = {
  'relation-ids': { usage: '<endpoint>', takes: [1, 1], run: () => [] },
  'relation-list': inRelation('[--app]'),
  'relation-get': inRelation('[--app] <key> <unit>'),
  'relation-set': inRelation('[--app] [--file <path>] [<key>=<value> ...]'),
  'relation-model-get': inRelation(''),
} satisfies Record<string, HookCommand>;
