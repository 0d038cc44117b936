import { applicationOf } from '../../shared/common/models/names.ts';
import { isUnit } from '../../shared/common/models/relations.ts';
import { type Membership, relationId } from '../relations/relation.ts';
import { type FlagKinds, UsageError } from './arguments.ts';
import type { Call, HookCommand } from './command.ts';
import { givenPairs } from './string-map.ts';

export const RELATION_FLAGS: FlagKinds = { relation: 'value', r: '--relation' };
const WITH_APP: FlagKinds = { ...RELATION_FLAGS, app: 'switch' };

/** The relation that `-r` names, or else the hook's own. `ops` looks for "relation not found". */
export async function relationOf({ context, values }: Call): Promise<Membership> {
  const id = values.get('relation') ?? context.relation?.id.toString();
  if (id === undefined) throw new UsageError('no relation id specified');
  const found = (await context.relations()).find(id);
  if (!found) throw new UsageError(`invalid value "${id}" for option -r: relation not found`);
  return found;
}

function ownerToRead({ context, positionals: [, named], switches }: Call, { remote }: Membership): string {
  if (switches.has('app')) return named ? applicationOf(named) : remote;
  if (named && !isUnit(named)) throw new UsageError(`"${named}" is not a unit: add --app for an application's data`);
  // A hook for a change of the application's data has no remote unit.
  const owner = named ?? context.relation?.unit ?? (context.hook?.relation?.kind === 'changed' ? remote : undefined);
  if (!owner) throw new UsageError('no unit or application specified');
  return owner;
}

export const RELATION_COMMANDS = {
  'relation-ids': {
    usage: '[<endpoint>]',
    takes: [0, 1],
    async run({ context, positionals: [endpoint = context.relation?.endpoint] }) {
      if (!endpoint) throw new UsageError('no endpoint name specified');
      return (await context.relations())
        .current()
        .filter((relation) => relation.endpoint === endpoint)
        .map(relationId);
    },
  },
  'relation-list': {
    usage: '[-r <id>] [--app]',
    flags: WITH_APP,
    takes: [0, 0],
    async run(call) {
      const relation = await relationOf(call);
      return call.switches.has('app') ? relation.remote : (await call.context.relations()).units(relation);
    },
  },
  'relation-get': {
    usage: '[-r <id>] [--app] [<key> | -] [<unit> | <application>]',
    flags: WITH_APP,
    takes: [0, 2],
    async run(call) {
      const { context, positionals } = call;
      const [key = '-'] = positionals;
      const relation = await relationOf(call);
      const values = await (
        await context.relations()
      ).read(relation, ownerToRead(call, relation), () => context.isLeader());
      return key === '-' ? Object.fromEntries(values) : (values.get(key) ?? null);
    },
  },
  'relation-set': {
    usage: '[-r <id>] [--app] [--file <path>] [<key>=<value> ...]',
    flags: { ...WITH_APP, file: 'value' },
    takes: [0, Infinity],
    async run(call) {
      const { context, switches, positionals } = call;
      const relation = await relationOf(call);
      const pairs = await givenPairs(call, positionals);
      if (switches.has('app')) await context.requireLeader();
      const owner = switches.has('app') ? context.application.name : context.host.unit;
      (await context.relations()).write(relation, owner, pairs);
    },
  },
  'relation-model-get': {
    usage: '[-r <id>]',
    flags: RELATION_FLAGS,
    takes: [0, 0],
    async run(call) {
      await relationOf(call);
      return { uuid: call.context.host.model.uuid };
    },
  },
} satisfies Record<string, HookCommand>;
