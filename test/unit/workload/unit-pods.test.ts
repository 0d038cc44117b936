import { expect, test } from 'vitest';
import { placeUnits, unitPodsOf } from '../../../agent/workload/unit-pods.ts';

/** `old-a:1` is a pod of an older spec that has unit 1; `!` marks one that is not ready. Oldest first. */
function pods(...words: string[]): any[] {
  return words.map((word, age) => {
    const [name, unit] = word.replace('!', '').split(':');
    const annotations = unit ? { 'unit.juju.is/id': `web/${unit}` } : {};
    const conditions = [{ type: 'Ready', status: word.endsWith('!') ? 'False' : 'True' }];
    return { metadata: { name, annotations, creationTimestamp: `${age}` }, status: { conditions } };
  });
}

function place(scale: number, ...words: string[]) {
  const { assigned, misplaced, spare } = placeUnits(
    'Deployment',
    scale,
    pods(...words),
    (pod) => !pod.metadata.name.startsWith('old'),
  );
  return [
    ...[...assigned].map(([pod, unit]) => `${pod.metadata.name}:${unit}`),
    ...misplaced.map((pod) => `delete ${pod.metadata.name}`),
    ...spare.map((pod) => `spare ${pod.metadata.name}`),
  ];
}

test('a new pod takes the unit that has none', () => {
  expect(place(3, 'a:0', 'b:2', 'c')).toEqual(['c:1']);
});

test('in a rolling update a new pod shares the highest unit that is still on the old spec', () => {
  expect(place(3, 'old-a:0', 'old-b:1', 'old-c:2', 'd:2', 'e')).toEqual(['e:1']);
});

test("when Kubernetes shrinks by the wrong pod, the removed unit's pod makes way", () => {
  expect(place(2, 'b:1', 'c:2')).toEqual(['delete c']);
  expect(place(2, 'a:0', 'b:1', 'c:2')).toEqual(['spare c']);
});

test('no unit gets two pods of one spec', () => {
  expect(place(1, 'a:0', 'b')).toEqual(['spare b']);
});

test("a unit's pod is the old one until the new one is ready", () => {
  expect(unitPodsOf('web', pods('old:0', 'new:0!')).get('web/0')?.name).toBe('old');
  expect(unitPodsOf('web', pods('old:0', 'new:0')).get('web/0')?.name).toBe('new');
});
