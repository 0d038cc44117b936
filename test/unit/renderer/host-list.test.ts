import { expect, test } from 'vitest';
import {
  type HostList,
  rowsOf,
  withHosts,
  withNewPool,
  withoutPool,
  withPasted,
  withPool,
} from '../../../renderer/wizard/hosts/host-list.ts';
import { wantedHosts } from '../../../shared/common/hosts.ts';

const EMPTY: HostList = { controlPlanes: 1, workers: 0 };
const three = withPasted(EMPTY, 0, ['a', 'b', 'c']);
const used = (list: HostList) => wantedHosts(list).map(({ address, pool }) => `${address}:${pool ?? ''}`);
const withRow = (list: HostList, index: number, change: object) =>
  withHosts(list, rowsOf(list).with(index, { ...rowsOf(list)[index], ...change }));

test('a pasted list is one control plane and its workers, and the counts follow each change of role', () => {
  expect(three).toMatchObject({ controlPlanes: 1, workers: 2 });
  const all = withRow(withRow(three, 1, { role: 'control-plane' }), 2, { role: 'control-plane' });
  expect(all).toMatchObject({ controlPlanes: 3, workers: 0 });
  expect(withHosts(all, rowsOf(all).slice(1))).toMatchObject({ controlPlanes: 2, workers: 0 });
});

test('a file’s spares stay spares, and its hosts without a role keep the ones that they had', () => {
  const loaded = { controlPlanes: 1, workers: 1, hosts: ['a', 'b', 'c'].map((address) => ({ address })) };
  expect(used(withRow(loaded, 0, { name: 'first' }))).toEqual(['a:', 'b:md-0']);
  expect(withHosts(loaded, rowsOf(loaded).slice(0, 2))).toMatchObject({ controlPlanes: 1, workers: 1 });
  const unused = { ...loaded, workers: 0 };
  expect(used(withRow(unused, 1, { name: 'second' }))).toEqual(['a:']);
});

test('a control plane that is taken away and named again counts again', () => {
  const none = withRow(three, 0, { role: 'worker' });
  expect(none).toMatchObject({ controlPlanes: 0, workers: 3 });
  expect(used(withRow(none, 2, { role: 'control-plane' }))).toEqual(['c:', 'a:md-0', 'b:md-0']);
});

test('hosts follow their pool through a new name and its removal', () => {
  const pools = withRow(withNewPool(withNewPool(three)), 2, { pool: 'pool-2' });
  const renamed = withPool(pools, 1, { name: 'db' });
  expect(used(renamed)).toEqual(['a:', 'b:general', 'c:db']);
  const one = withoutPool(renamed, 0);
  expect([used(one), one.pools]).toEqual([['a:', 'b:db', 'c:db'], [{ name: 'db', size: 2 }]]);
  expect(withoutPool(one, 0)).toMatchObject({ pools: undefined, workers: 2, hosts: [{}, { pool: undefined }, {}] });
});
