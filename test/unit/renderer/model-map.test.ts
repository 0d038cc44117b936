import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrange, LABEL, NODE } from '../../../renderer/models/relations/layout.ts';
import { waysBetween } from '../../../renderer/models/relations/ways.ts';
import { relationName } from '../../../renderer/models/relations/wording.ts';

const NAMES = ['web', 'db', 'constructor', 'cache', 'ingress', 'logs', 'queue', 'auth'];
const byName = (a: string, b: string) => a.localeCompare(b);

function relation(id: number, provider: string, requirer: string): any {
  const end = (text: string, role: string) => ({ application: text.split(':')[0], endpoint: text.split(':')[1], role });
  return { id, interface: 'sql', ends: [end(provider, 'provides'), end(requirer, 'requires')] };
}

function application(name: string, endpoints: Record<string, [role: string, speaks: string, limit?: number]>): any {
  const relations = Object.entries(endpoints).map(([endpoint, [role, speaks, limit]]) => [
    endpoint,
    { role, interface: speaks, limit, scope: 'global' },
  ]);
  return { name, wanted: { dying: false, charm: { relations: Object.fromEntries(relations) } } };
}

test('an application stands left of what it needs, and one with no relation stands below', () => {
  const [web, db, cache] = arrange(['cache', 'db', 'web'], [relation(0, 'db', 'web')]).nodes;
  expect([web, db, cache].map((node) => node!.name)).toEqual(['web', 'db', 'cache']);
  expect(web!.x).toBeLessThan(db!.x);
  expect(cache!.y).toBeGreaterThan(web!.y);
});

test('any model is drawn whole, inside the map, with nothing on top of anything else', async () => {
  const pairs = fc.array(fc.shuffledSubarray(NAMES, { minLength: 2, maxLength: 2 }), { maxLength: 16 });
  const property = fc.property(fc.shuffledSubarray(NAMES), pairs, (names, ends) => {
    const relations = ends.map(([provider, requirer], id) => relation(id, provider!, requirer!));
    const { width, height, nodes, links } = arrange(names, relations);
    const drawable = relations.filter((one) => one.ends.every((end: any) => names.includes(end.application)));
    expect(nodes.map(({ name }) => name).toSorted(byName)).toEqual(names.toSorted(byName));
    expect(links.flatMap((link) => link.relations).sort((a, b) => a - b)).toEqual(drawable.map(({ id }) => id));
    expect(links.map(({ path }) => path).join('')).toMatch(/^[MC\d. ]*$/);

    const boxes = [
      ...nodes.map((node) => ({ ...node, ...NODE })),
      ...links.map((link) => ({ ...link.middle, width: LABEL.width, height: LABEL.height * link.relations.length })),
    ];
    const isOutside = (box: (typeof boxes)[number]) =>
      Math.abs(2 * box.x - width) > width - box.width || Math.abs(2 * box.y - height) > height - box.height;
    const overlaps = (a: (typeof boxes)[number]) =>
      boxes.some(
        (b) => a !== b && 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height,
      );
    expect(boxes.filter((box) => isOutside(box) || overlaps(box))).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('the ways to relate two leave out those that are taken, and say why when none is left', () => {
  const web = application('web', { main: ['requires', 'sql', 1], reports: ['requires', 'sql'] });
  const db = application('db', { sql: ['provides', 'sql'] });
  const offered = (...existing: any[]) => waysBetween(web, db, existing).open.map(relationName);
  const obstacle = (other: any, ...existing: any[]) => waysBetween(web, other, existing).obstacle?.message;
  const reports = relation(0, 'db:sql', 'web:reports');

  expect(offered()).toEqual(['web:main → db:sql', 'web:reports → db:sql']);
  expect(offered(reports)).toEqual(['web:main → db:sql']);
  expect(obstacle(db, reports)).toBeUndefined();
  expect(obstacle(db, reports, relation(1, 'db:sql', 'web:main'))).toBe('web and db are already related.');
  expect(obstacle(db, reports, relation(1, 'old:sql', 'web:main'))).toContain('takes at most 1 relation');
  expect(obstacle(application('cache', { store: ['provides', 'redis'] }))).toContain('cannot be related');
  expect(obstacle({ ...db, wanted: { ...db.wanted, dying: true } })).toBe('db is being removed.');
  expect(obstacle({ name: 'legacy' })).toBe('legacy is not one that Slipway operates.');
});
