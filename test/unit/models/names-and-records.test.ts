import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CONFIG_MAP, STATEFUL_SET, VOLUME_CLAIM } from '../../../shared/node/kube/objects.ts';
import { parseRecord, recordObject } from '../../../shared/node/juju/records.ts';
import { modelViewOf } from '../../../electron/engine/models/views/model-view.ts';
import { checkName } from '../../../shared/common/models/names.ts';
import { APPLICATION_LABEL, type TaskRecord, type UnitStatusRecord } from '../../../shared/common/models/records.ts';

const unit = (name: string): UnitStatusRecord => ({
  format: 1,
  name,
  observedRevision: 1,
  agent: { state: 'idle', message: '' },
  workload: { status: 'active', message: '', since: 0 },
  ports: [],
  history: [],
});

test.for([
  ['model', ''],
  ['model', '../x'],
  ['model', 'Shop'],
  ['model', 'a'.repeat(64)],
  ['application', 'web-1'],
  ['application', 'modeloperator'],
  ['unit', 'web'],
  ['unit', 'web/01'],
] as const)('the %s name %j is refused', ([kind, name]) =>
  expect(() => checkName(kind, name)).toThrow(`not a valid ${kind} name`),
);

test('any text survives in a record', async () => {
  const survives = fc.property(fc.string({ unit: 'binary' }), (stdout) => {
    const request = { command: [stdout], inOperator: false };
    const task: TaskRecord = {
      format: 1,
      id: '1',
      unit: 'web/0',
      request,
      cancelled: false,
      state: 'pending',
      log: [],
      results: {},
      message: '',
      stdout,
      stderr: '',
    };
    expect(parseRecord('task', recordObject('m', 'task', task))).toEqual(task);
  });
  await fc.assert(survives, { seed: 1 });
});

test.for([
  ['{"format":2}', 'newer Slipway'],
  ['{"format":1}', '"name" is missing'],
  ['{', 'not JSON'],
  ['null', 'damaged'],
])('the record %s is an error', ([text, why]) => {
  expect(() =>
    parseRecord('unit-status', { ...CONFIG_MAP, metadata: { name: 'x' }, data: { 'record.json': text } }),
  ).toThrow(why);
});

test("a view orders units by number, knows a real Juju's operator, and says what it cannot read", () => {
  const operator = {
    ...STATEFUL_SET,
    metadata: { name: 'juju-operator-web', labels: { 'juju-operator': 'web' } },
    spec: {
      template: { spec: { containers: [{ name: 'juju-operator', image: 'example.test:5000/jujud-operator:2.9.1' }] } },
    },
  };
  const units = ['web/10', 'web/2'].map((name) => recordObject('m', 'unit-status', unit(name)));
  const view = modelViewOf('', [
    operator,
    ...units,
    { ...units[0], data: { 'record.json': '{"format":9}' } } as (typeof units)[0],
  ]);
  expect(view.applications).toMatchObject([
    {
      name: 'web',
      madeBy: 'juju',
      operator: { version: '2.9.1', ready: false },
      units: [{ name: 'web/2' }, { name: 'web/10' }],
    },
  ]);
  expect(view.unreadable).toEqual([expect.stringContaining('newer Slipway')]);
});

test('a view lists the volumes that a removed application kept, apart from those in use', () => {
  const claim = (application: string) => ({
    ...VOLUME_CLAIM,
    metadata: {
      name: `data-${application}-0`,
      labels: { [APPLICATION_LABEL]: application, 'storage.juju.is/name': 'data' },
    },
    spec: {},
  });
  const operator = {
    ...STATEFUL_SET,
    metadata: { name: 'web-operator', labels: { 'juju-operator': 'web' } },
    spec: { template: { spec: { containers: [] } } },
  };
  expect(modelViewOf('', [operator, claim('web')]).keptVolumes).toBeUndefined();
  expect(modelViewOf('', [operator, claim('web'), claim('db')]).keptVolumes).toMatchObject([
    { claim: 'data-db-0', unit: 'db/0' },
  ]);
});
