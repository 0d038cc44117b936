// The example database, a sidecar charm on `ops`, related to a podspec charm. Each test goes on from the one before.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeCharm } from '../../support/models/charms.ts';
import { CHECKOUT } from '../../support/home.ts';
import { TestModel } from '../../support/models/model.ts';

const PATIENCE = { timeout: 120_000, interval: 500 };
const model = new TestModel();

/** Notes each hook that commits, with what it was about, and shows the password that it was granted. */
const CLIENT = {
  'metadata.yaml': `name: client
series: [kubernetes]
requires: {main: {interface: counter, limit: 1}, spare: {interface: counter}}
provides: {site: {interface: http}}
resources:
  image: {type: oci-image, upstream-source: "localhost/slipway/toolbox:latest"}
`,
  dispatch: `#!/bin/sh
set -e
hook=\${JUJU_DISPATCH_PATH#hooks/}
state-set "journal=$(state-get journal)$(echo $hook $JUJU_REMOTE_UNIT $JUJU_SECRET_LABEL);"
case $hook in
start)
  image=$(sed -n 's/^registrypath: //p' "$(resource-get image)")
  echo "{version: 3, containers: [{name: main, image: '$image', imagePullPolicy: IfNotPresent,
    ports: [{containerPort: 80}], command: [sh, -c, 'trap exit TERM; sleep 9999 & wait']}]}" | pod-spec-set ;;
main-relation-changed)
  id=$(relation-get --app secret-id)
  [ -z "$id" ] || status-set active -- "$(secret-get "$id" password --label db)"
  relation-set user=ann password=hunter2 ;;
secret-changed) status-set active -- "$(secret-get "$JUJU_SECRET_ID" password --refresh)" ;;
spare-relation-joined) echo 'no spares' >&2; exit 1 ;;
esac
`,
};

beforeAll(async () => {
  await model.create();
  const client = writeCharm(model.home.file('client'), CLIENT);
  await Promise.all([
    model.app('deploy', join(CHECKOUT, 'assets/charms/db'), '-n', '2'),
    model.app('deploy', client, '-n', '0'),
  ]);
});
afterAll(() => model[Symbol.asyncDispose]());

async function sh(unit: string, script: string) {
  const place = unit.startsWith('client') ? ['--operator'] : [];
  return (await model.app('exec', unit, ...place, '--', 'sh', '-c', script)).stdout.trimEnd();
}

async function newHooks(): Promise<string[]> {
  return (await sh('client/0', 'state-get journal; state-delete journal')).split(';').filter(Boolean);
}

async function failure(exitCode: number, command: string, ...args: string[]) {
  const { message, remedy } = await model.failure(exitCode, command, ...args);
  return `${message} ${remedy}`;
}

async function dataOf(...args: string[]) {
  const [{ bags }] = (await model.app('relations', 'client', ...args)).relations;
  return Object.fromEntries(
    bags.map(({ owner, entries }: any) => [owner, Object.fromEntries(entries.map((one: any) => [one.key, one.value]))]),
  );
}

const shownByClient = async () => (await model.status('client.unit-0')).workload.message;
const password = async () => (await model.app('run', 'db/leader', 'get-password')).results.password;
const secretNames = async (): Promise<string[]> =>
  (await model.get('secrets')).items.map(({ metadata }: any) => metadata.name);
let secretId = '';

test('an ambiguous or mismatched endpoint is refused with the choices', async () => {
  const [ambiguous, mismatched, unrelated] = await Promise.all([
    failure(2, 'relate', 'client', 'db'),
    failure(2, 'relate', 'client:site', 'db'),
    failure(2, 'unrelate', 'client', 'db'),
  ]);
  for (const message of [ambiguous, mismatched])
    expect(message).toContain('`db:database client:main`, `db:database client:spare`');
  expect(unrelated).toContain('are not related');
});

test('a unit that joins a relation gets its hooks in order, the data and the secret', async () => {
  expect((await model.app('relate', 'client:main', 'db')).relation).toMatchObject({ id: 1, interface: 'counter' });
  await model.app('scale', 'client', '1');
  expect(await newHooks()).toEqual([
    ...['install', 'main-relation-created', 'leader-elected', 'config-changed', 'start'],
    ...['db/0', 'db/1'].flatMap((unit) => [`main-relation-joined ${unit}`, `main-relation-changed ${unit}`]),
    'main-relation-changed',
  ]);
  expect(await shownByClient()).toBe(await password());

  const { clusterIP } = (await model.get('service', 'client')).spec;
  const [masked, revealed] = await Promise.all([dataOf(), dataOf('--reveal')]);
  expect(masked).toMatchObject({
    db: { 'secret-id': '********' },
    'db/1': { address: expect.stringContaining('db-1.') },
    'client/0': { user: 'ann', password: '********', 'ingress-address': clusterIP },
  });
  expect(revealed['client/0'].password).toBe('hunter2');
  secretId = revealed.db['secret-id'];

  const ask = 'relation-get -r 1 user client/0; goal-state --format=json; network-get database -r 1 --bind-address';
  const [user, goals, address] = (await sh('db/1', ask)).split('\n');
  expect([user, address]).toEqual(['ann', (await model.get('pod', 'db-1')).status.podIP]);
  expect(JSON.parse(goals)).toMatchObject({
    units: { 'db/0': { status: 'active' }, 'db/1': { status: 'active' } },
    relations: { database: { client: { status: 'joined' }, 'client/0': { status: 'active' } } },
  });
});

test('a new revision reaches the other end, and the old one goes once nobody tracks it', async () => {
  await model.app('run', 'db/leader', 'rotate-password');
  await expect.poll(shownByClient, PATIENCE).toBe(await password());
  const revisions = async () => (await secretNames()).flatMap((name) => /^db\.secret-\w+-(\d+)$/.exec(name)?.[1] ?? []);
  await expect.poll(revisions, PATIENCE).toEqual(['2']);
  expect(await newHooks()).toEqual(['secret-changed db']);
});

test('a unit that goes departs, and the end of the relation takes the secret away', async () => {
  await model.app('scale', 'db', '1', '--yes');
  await model.app('unrelate', 'db', 'client');
  expect(await newHooks()).toEqual([
    'main-relation-departed db/1',
    'main-relation-departed db/0',
    'main-relation-broken',
  ]);
  expect(await sh('client/0', `secret-get ${secretId} 2>&1; relation-ids main`)).toMatch(/^ERROR permission denied.*$/);
  expect((await secretNames()).filter((name) => /relation[.-]1/.test(name))).toEqual([]);
});

test('a relation whose hook fails is reported, and removing the other application frees the unit', async () => {
  expect(await failure(1, 'relate', 'client:spare', 'db')).toMatch(/client\/0.*spare-relation-joined.*no spares/);
  expect((await model.app('relations', 'client')).relations).toMatchObject([{ id: 2 }]);
  await model.app('remove', 'db', '--yes');
  expect((await newHooks()).join(' ')).toMatch(
    /^spare-relation-created (spare-relation-changed )?spare-relation-broken$/,
  );
  expect((await secretNames()).filter((name) => /relation|^db/.test(name))).toEqual([]);
});
