import { unitNumber } from '../../shared/models/names.ts';
import type { HookContext } from '../uniter/context.ts';
import { oneOf, UsageError } from './arguments.ts';
import { type HookCommand, unsupported } from './command.ts';

/** Each unit has one instance of each storage, numbered like the unit. */
export function storageId(unit: string, name: string): string {
  return `${name}/${unitNumber(unit)}`;
}

function currentStorage({ hook, host }: HookContext): string | undefined {
  return hook?.storage && storageId(host.unit, hook.storage);
}

export const STORAGE_COMMANDS = {
  'storage-list': {
    usage: '[<name>]',
    takes: [0, 1],
    run: ({ context: { application, host }, positionals: [wanted] }) =>
      Object.keys(application.charm.info.storage)
        .filter((name) => wanted === undefined || name === wanted)
        .map((name) => storageId(host.unit, name)),
  },
  'storage-get': {
    usage: '[-s <id>] [kind|location]',
    flags: { s: 'value' },
    takes: [0, 1],
    // Older `ops` learns the current storage from this line.
    moreHelp: (context) => `\nOptions:\n-s  (= ${currentStorage(context) ?? ''})\n    the storage instance\n`,
    run({ context, values, positionals: [key] }) {
      const { application, host } = context;
      const id = values.get('s') ?? currentStorage(context);
      if (!id) throw new UsageError('no storage instance specified');
      const name = Object.keys(application.charm.info.storage).find((one) => storageId(host.unit, one) === id);
      if (!name) throw new Error(`storage "${id}" not found`);
      const storage = { kind: 'filesystem', location: host.storageLocation(name, application) };
      return key ? storage[oneOf('key', key, ['kind', 'location'])] : storage;
    },
  },
  'storage-add': unsupported('Kubernetes cannot add storage to a unit that exists'),
} satisfies Record<string, HookCommand>;
