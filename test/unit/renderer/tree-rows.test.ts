import { expect, test } from 'vitest';
import { treeRows } from '../../../renderer/run/tree-rows.ts';

const node = (name: string, ...children: unknown[]): any => ({ kind: 'K', name, children });

test('rows come in reading order, each with a key of its own and the lines that pass it', () => {
  const rows = treeRows(node('root', node('a', node('x')), node('b', node('x'), node('y'))));
  expect(rows.map(({ node: { name }, continues }) => [name, ...continues])).toEqual([
    ['root'],
    ['a', true],
    ['x', true, false],
    ['b', false],
    ['x', false, true],
    ['y', false, false],
  ]);
  expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
});
