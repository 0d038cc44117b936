import { expect, test } from 'vitest';
import { copyOf, removeCopies } from '../../../electron/engine/clusters/operations/move/copy.ts';

const named = (name: string, owner?: string): any => ({
  apiVersion: 'v1',
  kind: 'Thing',
  metadata: { name, uid: `${name}-uid`, ownerReferences: owner ? [{ uid: `${owner}-uid` }] : undefined },
});

test('what a controller makes from a copy while it is being removed goes too, and a stranger’s object stays', async () => {
  const { annotations } = copyOf(named('set'), 'move', new Map()).metadata;
  const set = { ...named('set'), metadata: { ...named('set').metadata, annotations } };
  const there = new Map([set, named('theirs', 'other')].map((one) => [one.metadata.name, one]));
  const target: any = {
    context: { signal: AbortSignal.timeout(30_000) },
    find: async ({ metadata }: any) => there.get(metadata.name),
    async remove(objects: any[]) {
      for (const { metadata } of objects) there.delete(metadata.name);
      if (objects.includes(set)) there.set('binding', named('binding', 'set'));
    },
  };
  await removeCopies(target, [named('set'), named('binding'), named('theirs')], 'move');
  expect([...there.keys()]).toEqual(['theirs']);
});

test('a copy that keeps coming back is a failure that names it', async () => {
  const copy = copyOf(named('set'), 'move', new Map());
  const target: any = {
    context: { signal: AbortSignal.timeout(30_000) },
    kube: { server: 'https://there' },
    find: async () => copy,
    remove: async () => undefined,
  };
  await expect(removeCopies(target, [named('set')], 'move')).rejects.toThrow(
    /https:\/\/there still has copies from this move: Thing.*set/,
  );
});
