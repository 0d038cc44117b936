import type { ApplicationRecord } from '../../shared/common/models/records.ts';
import { storageInstances } from '../../shared/common/models/storage.ts';
import type { Hook } from './hook.ts';
import type { UnitState } from './unit-state.ts';

function hookFor(storage: string, index: number, event: 'attached' | 'detaching'): Hook {
  return { name: `${storage}-storage-${event}`, storage, ...(index > 0 && { storageIndex: index }) };
}

function keyOf({ storage = '', storageIndex }: Hook): string {
  return storageIndex ? `${storage}/${storageIndex}` : storage;
}

export function nextAttachingHook({ attachedStorage }: UnitState, application: ApplicationRecord): Hook | undefined {
  return storageInstances(application)
    .map(({ name, index }) => hookFor(name, index, 'attached'))
    .find((hook) => !attachedStorage.includes(keyOf(hook)));
}

export function nextDetachingHook({ attachedStorage: [key] }: UnitState): Hook | undefined {
  const [storage, index = 0] = key?.split('/') ?? [];
  return storage ? hookFor(storage, Number(index), 'detaching') : undefined;
}

export function afterStorageHook(state: UnitState, hook: Hook): UnitState {
  const others = state.attachedStorage.filter((key) => key !== keyOf(hook));
  return { ...state, attachedStorage: hook.name.endsWith('-attached') ? [...others, keyOf(hook)] : others };
}
