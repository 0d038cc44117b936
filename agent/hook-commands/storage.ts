import { unitNumber } from '../../shared/common/models/names.ts';
import { storageId, type StorageInstance, storageInstances } from '../../shared/common/models/storage.ts';
import type { HookContext } from '../uniter/context.ts';
import { oneOf, UsageError } from './arguments.ts';
import { type HookCommand, unsupported } from './command.ts';

interface UnitStorage extends StorageInstance {
  id: string;
}

function storageOf({ application, host }: HookContext): UnitStorage[] {
  return storageInstances(application).map((one) => ({ ...one, id: storageId(one, unitNumber(host.unit)) }));
}

/** The storage instance that the hook is about. */
export function currentStorage(context: HookContext): UnitStorage | undefined {
  const { storage, storageIndex = 0 } = context.hook ?? {};
  return storageOf(context).find(({ name, index }) => name === storage && index === storageIndex);
}

export const STORAGE_COMMANDS = {
  'storage-list': {
    usage: '[<name>]',
    takes: [0, 1],
    run: ({ context, positionals: [wanted] }) =>
      storageOf(context)
        .filter(({ name }) => wanted === undefined || name === wanted)
        .map(({ id }) => id),
  },
  'storage-get': {
    usage: '[-s <id>] [kind|location]',
    flags: { s: 'value' },
    takes: [0, 1],
    // Older `ops` learns the current storage from this line.
    moreHelp: (context) => `\nOptions:\n-s  (= ${currentStorage(context)?.id ?? ''})\n    the storage instance\n`,
    run({ context, values, positionals: [key] }) {
      const id = values.get('s') ?? currentStorage(context)?.id;
      if (!id) throw new UsageError('no storage instance specified');
      const found = storageOf(context).find((one) => one.id === id);
      if (!found) throw new Error(`storage "${id}" not found`);
      const storage = { kind: 'filesystem', location: found.location };
      return key ? storage[oneOf('key', key, ['kind', 'location'])] : storage;
    },
  },
  'storage-add': unsupported('Kubernetes cannot add storage to a unit that exists'),
} satisfies Record<string, HookCommand>;
