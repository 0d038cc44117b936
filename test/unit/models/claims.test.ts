import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { claimNamer, volumeViews } from '../../../shared/node/juju/claims.ts';
import { refuseSharedNames } from '../../../electron/engine/models/applications/distinct-names.ts';
import { CharmInfo } from '../../../shared/common/models/charm.ts';
import { CURRENT_LABELS } from '../../../shared/node/juju/labels.ts';
import { APPLICATION_LABEL } from '../../../shared/common/models/records.ts';
import { storageInstances } from '../../../shared/common/models/storage.ts';
import { applicationRecord, charmInfo } from '../../support/models/workloads.ts';

const KINDS = {
  sidecar: [{}, { layout: 'sidecar' }],
  stateful: [{ type: 'stateful' }, {}],
  shared: [{ type: 'stateless' }, {}],
} as const;

function recordOf(name: string, kind: keyof typeof KINDS, storage: any = { data: {} }, more = {}) {
  const [deployment, layout] = KINDS[kind];
  return applicationRecord(name, CharmInfo.parse(charmInfo(deployment, { ...layout, storage })), more);
}

const claim = (name: string, application = 'db', labels = {}): any => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name, labels: { [APPLICATION_LABEL]: application, 'storage.juju.is/name': 'data', ...labels } },
  spec: {},
});

const namesOf = (record: any, set?: any, claims?: any[]) =>
  storageInstances(record).map(claimNamer(record, set, claims));

test("a new claim has a name that Prometheus' charm finds, and that never changes", () => {
  expect(`${namesOf(recordOf('prom', 'sidecar', { database: {} }))[0]}-prom-0`).toMatch(
    /^prom-database-[\da-f]{8}-prom-0$/,
  );
  for (const kind of ['sidecar', 'stateful', 'shared'] as const)
    expect(namesOf(recordOf('db', kind))).toEqual(['db-data-6bf8eff6']);
});

test('no two volumes get one name, and Kubernetes takes each', async () => {
  const words = (most: number) =>
    fc
      .array(fc.constantFrom('a', 'b', 'a'.repeat(20)), { minLength: 1, maxLength: most })
      .map((parts) => parts.join('-'));
  const storage = fc.tuple(words(4), fc.constantFrom('', '-1', '_a', '-a')).map((parts) => parts.join(''));
  const applications = fc.dictionary(words(2), fc.uniqueArray(storage, { maxLength: 6 }));
  const property = fc.property(applications, (all) => {
    const names = Object.entries(all).flatMap(([name, storages]) =>
      namesOf(recordOf(name, 'sidecar', Object.fromEntries(storages.map((one) => [one, { multiple: { min: 2 } }])))),
    );
    expect(new Set(names).size).toBe(names.length);
    for (const name of names) expect(name).toMatch(/^[a-z][a-z\d-]{0,61}[a-z\d]$/);
  });
  await fc.assert(property, { seed: 12 });
});

test("a storage keeps the older name that its StatefulSet or its own claims have, and takes no other's", () => {
  const setWith = (name: string) => ({ spec: { volumeClaimTemplates: [{ metadata: { name } }] } });
  const db = recordOf('db', 'stateful');
  expect(namesOf(db, setWith('data'))).toEqual(['data']);
  expect(namesOf(db, undefined, [claim('data-db-3')])).toEqual(['data']);
  expect(namesOf(recordOf('db', 'shared'), undefined, [claim('db-data')])).toEqual(['db-data']);
  expect(namesOf(db, setWith('db-data-6bf8eff6'), [claim('data-db-3')])).toEqual(['db-data-6bf8eff6']);
  expect(namesOf(db, undefined, [claim('data-db-0', 'other')])).toEqual(['db-data-6bf8eff6']);
});

test('a volume is called kept only when nothing uses it or is about to', () => {
  const keptOf = (claims: any[], records: any[], pods: any[] = []) =>
    volumeViews(claims, pods, records).map(({ kept }) => kept);
  const db = recordOf('db', 'sidecar');
  const both = [claim('data-db-0'), claim('data-db-1')];
  const backup = { metadata: {}, spec: { volumes: [{ persistentVolumeClaim: { claimName: 'data-db-1' } }] } };
  expect(keptOf(both, [db])).toEqual([false, true]);
  expect(keptOf(both, [], [backup])).toEqual([true, false]);
  expect(keptOf(both, [recordOf('db', 'sidecar', { logs: {} })])).toEqual([true, true]);
  expect(keptOf([claim('db-data')], [recordOf('db', 'shared', undefined, { scale: 0 })])).toEqual([false]);
  expect(keptOf([claim('charm-db-operator-0', 'db', CURRENT_LABELS.operator('db'))], [])).toEqual([]);
});

test.each([
  ['web', 'sidecar', 'web-endpoints', 'sidecar', 'Service "web-endpoints"'],
  ['web', 'stateful', 'web-endpoints', 'shared', 'Service "web-endpoints"'],
  ['web', 'shared', 'web-operator', 'sidecar', 'Service "web-operator"'],
  ['web', 'shared', 'web-operator', 'shared', 'Service "web-operator"'],
] as const)('%s (%s) and %s (%s) cannot be in one model', (one, oneKind, other, otherKind, object) => {
  const model: any = { name: 'shop', uuid: 'u', labels: CURRENT_LABELS, images: { repository: 'r', version: '1.0.0' } };
  const [first, second] = [recordOf(one, oneKind), recordOf(other, otherKind)];
  expect(() => refuseSharedNames(model, first, [second])).toThrow(object);
  expect(() => refuseSharedNames(model, second, [first])).toThrow(object);
  expect(() =>
    refuseSharedNames(model, recordOf('web', 'sidecar'), [recordOf('web-operator', 'sidecar')]),
  ).not.toThrow();
});
