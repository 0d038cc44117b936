// The hook loop and what it stores, with a real operator process and a real API server.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as z from 'zod/mini';
import { Scope } from '../../../agent/engine/scope.ts';
import { StoredDocument } from '../../../agent/store/document.ts';
import { KubernetesLease } from '../../../agent/store/lease.ts';
import { LeadershipTracker } from '../../../agent/uniter/leadership.ts';
import { Kube, KubeError } from '../../../shared/node/kube/client.ts';
import { LEASE, reference, SECRET, secretData } from '../../../shared/node/kube/objects.ts';
import type { Request } from '../../../shared/node/kube/send.ts';
import { syncPeerRelations } from '../../../electron/engine/models/relations/life-cycle.ts';
import { TestHome } from '../../support/home.ts';
import { ManualClock } from '../../support/models/manual-clock.ts';
import { type ApiServer, PATIENCE, startApiServer, TestOperator } from '../../support/models/operator.ts';
import { isRunning } from '../../support/processes.ts';

const home = new TestHome();
const forever = new AbortController().signal;
let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer(home);
});
afterAll(() => home[Symbol.asyncDispose]());

const setSpec = (image: string) => `echo '{version: 3, containers: [{name: main, image: ${image}}]}' | pod-spec-set`;
const CHANGE_EVERYTHING = `state-set key=new; open-port 81; secret-add --label new key=new; ${setSpec('new')}; echo new > .unit-state.db`;
const SHOW_EVERYTHING = `state-get; opened-ports; secret-get --label new 2>&1 || true; pod-spec-get; cat .unit-state.db 2>/dev/null || true`;
const NOTHING = '{}\nERROR secret with label "new" not found';
const EVERYTHING = 'key: new\n81/tcp\nkey: new\n{version: 3, containers: [{name: main, image: new}]}\nnew';

async function namesOf(kind: typeof SECRET, namespace: string) {
  return (await server.kube.list(kind, namespace)).items.map(({ metadata }) => metadata.name);
}

test('a life from install to removal runs the hooks in order, one at a time', async () => {
  const alone = 'mkdir "$HERE/busy"; sleep 0.1; rmdir "$HERE/busy"';
  await using web = await TestOperator.deploy(server, {
    scale: 2,
    files: { 'metadata.yaml': 'name: web\nseries: [kubernetes]\nstorage: {data: {type: filesystem}}\n', old: '' },
    scripts: { install: `${alone}; touch made; secret-add --owner unit key=value`, start: alone },
  });
  const { application } = await web.settled();
  const rest = ['config-changed', 'start', 'data-storage-attached'];
  expect(web.hooks()).toEqual({
    0: ['install', 'leader-elected', ...rest],
    1: ['install', 'leader-settings-changed', ...rest],
  });
  expect(application).toMatchObject({ leader: 'web/0', status: { status: 'active' }, workload: { state: 'none' } });
  expect(application.engine.map(({ state }) => state)).toEqual(Array(6).fill('started'));
  const report = execFileSync('sh', ['-c', '. profile.d/*.sh; juju_engine_report'], { cwd: web.dataDir });
  expect(String(report)).toMatch(/name: operator\n +state: started/);

  await web.change({ config: { size: 1 } });
  expect(web.hooks()).toEqual({});
  await web.change({ config: { size: 2 } });
  await web.change({ trust: true });
  expect(web.hooks()[1]).toEqual(['config-changed', 'config-changed']);

  await web.change({ charm: await web.pack({ new: '' }) });
  expect(web.hooks()[1]).toEqual(['upgrade-charm', 'config-changed']);
  expect((await web.sh(1, 'ls')).split('\n')).toEqual(['config.yaml', 'dispatch', 'made', 'metadata.yaml', 'new']);

  await web.sh(1, 'state-set mine=yes');
  expect((await web.change({ scale: 1 })).units).toHaveLength(1);
  expect(web.hooks()).toEqual({ 1: ['stop', 'data-storage-detaching', 'remove'] });
  expect(existsSync(join(web.dataDir, 'agents/unit-web-1'))).toBe(false);
  expect(await web.attempt(1, 'true')).toMatchObject({ state: 'failed', message: 'There is no unit web/1.' });
  await web.change({ scale: 2 });
  expect(await web.sh(1, 'state-get mine; secret-ids | wc -l')).toBe('1');

  await web.change({ life: 'dying' });
  await web.until(async () => (await web.status()).application.removed);
  expect((await web.status()).units).toEqual([]);
  expect((await namesOf(SECRET, web.namespace)).filter((name) => !name.includes('.task-'))).toEqual([
    'web.application',
  ]);
  expect(await namesOf(LEASE, web.namespace)).toEqual([]);

  await server.kube.delete(reference(SECRET, 'web.application', web.namespace));
  expect(await web.process.done).toMatchObject({ code: 1, stderr: expect.stringContaining('"web" was not found') });
});

test('a failed hook commits nothing and blocks the rest until it is retried, skipped or refreshed away', async () => {
  await using web = await TestOperator.deploy(server, {
    retryHooks: false,
    scripts: { install: `${CHANGE_EVERYTHING}; status-set blocked sad; echo on fire >&2; exit 3`, start: 'exit 1' },
  });
  expect((await web.settled()).units[0]).toMatchObject({
    agent: { state: 'error', message: 'hook failed: "install"' },
    workload: { status: 'blocked', message: 'sad' },
    history: [{ outcome: 'failed', logTail: expect.arrayContaining(['on fire', expect.stringContaining('code 3')]) }],
  });
  expect(await web.sh(0, SHOW_EVERYTHING)).toBe(NOTHING);
  await web.change({ config: { size: 2 } });
  expect(web.hooks()).toEqual({ 0: ['install'] });

  await web.change({ resolutions: { 'web/0': { id: 'a', mode: 'retry' } } });
  await web.replacePod();
  await web.change();
  expect(web.hooks()).toEqual({ 0: ['install'] });

  const { units } = await web.change({ resolutions: { 'web/0': { id: 'b', mode: 'skip' } } });
  expect(web.hooks()).toEqual({ 0: ['leader-elected', 'config-changed', 'start'] });
  expect(units[0].agent.message).toBe('hook failed: "start"');
  expect(await web.sh(0, SHOW_EVERYTHING)).toBe(NOTHING);

  web.on('start', '');
  await web.change({ charm: await web.pack({ mended: '' }) });
  expect(web.hooks()).toEqual({ 0: ['upgrade-charm', 'config-changed', 'start'] });

  web.on('stop', 'exit 1');
  expect((await web.change({ life: 'dying' })).units[0].agent.message).toBe('hook failed: "stop"');
  await web.change({ force: true });
  await web.until(async () => (await web.status()).application.removed);
  expect(web.hooks()).toEqual({ 0: ['stop', 'remove'] });
});

test('a failed hook is retried by itself, and update-status follows', async () => {
  const scripts = { start: '[ -e tried ] || { touch tried; exit 1; }' };
  await using web = await TestOperator.deploy(server, { scripts, updateStatusIntervalMs: 300 });
  await web.until(() => web.read('journal')?.includes('update-status\nweb/0 update-status'));
  expect(web.hooks()[0].slice(3, 6)).toEqual(['start', 'start', 'update-status']);
});

test('a hook dies with its operator and commits nothing, but one that is asked to stop may finish', async () => {
  const waiting = `${CHANGE_EVERYTHING}; echo $$ > "$HERE/pid"; until [ -e "$HERE/go" ]; do sleep 0.05; done`;
  await using web = await TestOperator.deploy(server, { retryHooks: false, scripts: { start: waiting } });
  const pid = Number(await web.until(() => web.read('pid')));
  await web.replacePod();
  await expect.poll(() => isRunning(pid), PATIENCE).toBe(false);
  const [unit] = (await web.settled()).units;
  expect(unit.agent).toEqual({ state: 'error', message: 'hook failed: "start"' });
  expect(unit.history.at(-1)?.logTail?.[0]).toContain('the agent stopped');
  expect(await web.sh(0, SHOW_EVERYTHING)).toBe(NOTHING);

  web.write('pid', '');
  const resolved = web.change({ resolutions: { 'web/0': { id: 'a', mode: 'retry' } } });
  await web.until(() => web.read('pid'));
  web.hooks();
  const stopped = web.process.signal('SIGTERM');
  await web.until(() => execFileSync('cat', [join(web.dataDir, 'engine-report.yaml')]).includes('stopping'));
  web.write('go', '');
  expect((await stopped).code).toBe(0);
  await web.start();
  expect((await resolved).units[0].agent.state).toBe('idle');
  expect(await web.sh(0, SHOW_EVERYTHING)).toBe(EVERYTHING);
  expect(web.hooks()).toEqual({});
});

test.each([
  ["a secret's content", '"slipway.io/charm-secret":"content"'],
  ["a secret's record", '"slipway.io/charm-secret":"record"'],
  ['the pod spec', 'web.pod-spec.state'],
])('a commit survives an operator that dies before writing %s', async (_, write) => {
  await using web = await TestOperator.deploy(server, {
    scripts: { start: `${CHANGE_EVERYTHING}; status-set active up; printf %s '${write}' > "$HERE/die-before"` },
  });
  await web.process.done;
  expect(web.hooks()[0].at(-1)).toBe('start');
  await web.start();
  expect((await web.settled()).units[0]).toMatchObject({ agent: { state: 'idle' }, workload: { message: 'up' } });
  expect(await web.sh(0, SHOW_EVERYTHING)).toBe(EVERYTHING);
  expect(web.hooks()).toEqual({});
});

test('relation data and grants commit with their hook, even if the operator dies before writing them', async () => {
  const files = { 'metadata.yaml': 'name: web\nseries: [kubernetes]\npeers: {ring: {interface: ring}}\n' };
  await using web = await TestOperator.deploy(server, { scale: 2, files });
  const place = { kube: server.kube, name: web.namespace };
  await syncPeerRelations(place, 'web', web.record.charm.info, forever);
  await web.until(() => web.read('journal')?.match(/ring-relation-changed/g)?.length === 2);
  await web.settled();
  web.hooks();

  const share = `id=$(secret-add --owner unit key=shared); secret-grant $id -r 0; relation-set -r 0 id=$id; relation-set -r 0 --app n=1`;
  expect((await web.attempt(0, `${share}; exit 1`)).state).toBe('failed');
  expect(await web.sh(1, 'relation-get -r 0 - web/0; relation-get -r 0 --app - web')).toBe('{}\n{}');

  web.write('die-before', 'relation-0.unit-0');
  await web.startTask(0, { command: ['sh', '-ec', share], inOperator: true });
  await web.process.done;
  await web.start();
  await web.until(() => web.read('journal')?.match(/web\/1 ring-relation-changed/g)?.length === 2);
  const read = 'secret-get $(relation-get -r 0 id web/0) key; relation-get -r 0 --app n web';
  expect(await web.sh(1, read)).toBe('shared\n1');
});

test('a task that is cancelled or interrupted fails, commits nothing and is not run again', async () => {
  await using web = await TestOperator.deploy(server);
  const script = `trap 'exit 0' TERM; ${CHANGE_EVERYTHING}; echo ran >> '${web.folder}/ran'; sleep 999 & wait`;
  const request = { command: ['sh', '-c', script], inOperator: true };
  const first = await web.startTask(0, request);
  await web.until(() => web.read('ran'));
  const queued = await web.startTask(0, request);
  await queued.cancel();
  expect((await queued.finished()).message).toBe('It was cancelled.');
  await first.cancel();
  expect(await first.finished()).toMatchObject({ state: 'failed', message: expect.stringContaining('cancelled') });

  const second = await web.startTask(0, request);
  await web.until(() => web.read('ran') === 'ran\nran\n');
  await web.replacePod();
  expect((await second.finished()).message).toContain('the agent stopped');
  expect(await web.sh(0, SHOW_EVERYTHING)).toBe(NOTHING);
  expect(web.read('ran')).toBe('ran\nran\n');
  expect((await web.settled()).units[0].agent.state).toBe('idle');
});

test('leadership outlasts the operator, and passes on when the leader is removed', async () => {
  await using web = await TestOperator.deploy(server, { scale: 0 });
  await web.settled();
  const spec = { holderIdentity: 'web/2', leaseDurationSeconds: 600 };
  await server.kube.create({ ...reference(LEASE, 'web-leader', web.namespace), spec });
  await web.change({ scale: 3 });
  await web.replacePod();
  expect(await Promise.all([0, 1, 2].map((unit) => web.sh(unit, 'is-leader')))).toEqual(['False', 'False', 'True']);
  web.hooks();

  await web.change({ scale: 2 });
  await web.until(() => web.read('journal')?.includes('leader-elected'));
  const answers = await Promise.all([0, 1].map((unit) => web.sh(unit, 'is-leader')));
  expect(answers.toSorted()).toEqual(['False', 'True']);
  expect(web.hooks()).toEqual({ [answers.indexOf('True')]: ['leader-elected'], 2: ['stop', 'remove'] });
});

test('a charm with the wrong hash is never installed, and the application can still be removed', async () => {
  await using web = await TestOperator.deploy(server);
  await web.settled();
  web.hooks();
  const charm = await web.pack({ other: '' });
  web.write(`${charm.sha256}.charm`, 'something else');
  const { application } = await web.change({ charm });
  expect(application.status).toMatchObject({ status: 'error', message: expect.stringContaining(charm.sha256) });
  await web.change({ life: 'dying', force: true });
  await web.until(async () => (await web.status()).application.removed);
  expect(web.hooks()).toEqual({});
});

describe('leases', () => {
  const G = 30_000;

  /** A unit in a process of its own, whose way to the API server can be cut. */
  function contender(namespace: string, unit: string, clock: ManualClock, signal: AbortSignal) {
    const line = { cut: false };
    const kube = new (class extends Kube {
      override open(path: string, request?: Request) {
        return line.cut ? Promise.reject(new KubeError(0, 'cut')) : super.open(path, request);
      }
    })(server.kube.connection);
    const lease = new KubernetesLease({ kube, namespace, application: 'web' }, clock);
    lease.watch(() => {}, signal);
    const tracker = new LeadershipTracker({ unit, lease, clock, guaranteeMs: G, onChange() {} });
    tracker.run(signal).catch(() => {});
    return { line, tracker };
  }

  test('of many that claim at once, one wins', async () => {
    using scope = new Scope();
    const [namespace, clock] = [await server.newNamespace(), new ManualClock()];
    const units = [0, 1, 2, 3, 4, 5].map((number) => contender(namespace, `web/${number}`, clock, scope.signal));
    const answers = await Promise.all(units.map(({ tracker }) => tracker.isLeader(scope.signal)));
    expect(answers.filter(Boolean)).toHaveLength(1);
  });

  test('a leader that is cut off stops saying yes a whole guarantee before another starts', async () => {
    using scope = new Scope();
    const [namespace, clock] = [await server.newNamespace(), new ManualClock()];
    const first = contender(namespace, 'web/0', clock, scope.signal);
    await first.tracker.untilLeader(scope.signal);
    const second = contender(namespace, 'web/1', clock, scope.signal);
    await second.tracker.untilFollower(scope.signal);

    first.line.cut = true;
    await clock.advance(G - 1);
    expect(await first.tracker.isLeader(scope.signal)).toBe(true);
    await clock.advance(1);
    const answer = first.tracker.isLeader(scope.signal);
    await clock.advance(G - 1);
    expect(clock.waits).toEqual([1]);
    expect(await second.tracker.isLeader(scope.signal)).toBe(false);
    await clock.advance(1);
    await second.tracker.untilLeader(scope.signal);
    first.line.cut = false;
    expect(await answer).toBe(false);
  });

  test('deleting the Lease does not cut short what its holder was promised', async () => {
    const [namespace, clock] = [await server.newNamespace(), new ManualClock()];
    const [mine, yours] = [0, 1].map(() => new KubernetesLease({ ...server, namespace, application: 'web' }, clock));
    expect(await mine.claim('web/0', 2 * G, forever)).toBeDefined();
    expect(await yours.claim('web/1', 2 * G, forever)).toBeUndefined();
    await mine.delete(forever);
    expect(await yours.claim('web/1', 2 * G, forever)).toBeUndefined();
    await clock.advance(2 * G);
    expect(await yours.claim('web/1', 2 * G, forever)).toBeDefined();
  });
});

describe('stored documents', () => {
  const open = (namespace: string, kube = server.kube) =>
    new StoredDocument({ kube, namespace, application: 'web' }, 'unit-0', z.string());

  test('hold more than one Secret does, and leave no parts behind', async () => {
    const namespace = await server.newNamespace();
    const [document, large] = [open(namespace), randomBytes(2_000_000).toString('base64')];
    await document.save(large, forever);
    expect((await open(namespace).load(forever)) === large).toBe(true);
    await document.save('small', forever);
    expect(await namesOf(SECRET, namespace)).toEqual(['web.unit-0.state']);
  });

  test('refuse a writer that has been overtaken', async () => {
    const namespace = await server.newNamespace();
    const [old, fresh] = [open(namespace), open(namespace)];
    await old.save('first', forever);
    await fresh.load(forever);
    await fresh.save('second', forever);
    await expect(old.save('late', forever)).rejects.toThrow('Someone else has changed');
    expect(await old.load(forever)).toBe('second');
  });

  test('know their own write when its answer is lost', async () => {
    let writes = 0;
    const deaf = new (class extends Kube {
      override async open(path: string, request?: Request) {
        const response = await super.open(path, request);
        if (!request?.method) return response;
        writes++;
        response.resume();
        throw new KubeError(0, 'the answer was lost');
      }
    })(server.kube.connection);
    const document = open(await server.newNamespace(), deaf);
    await document.save('first', forever);
    await document.save('second', forever);
    expect([writes, await document.load(forever)]).toEqual([2, 'second']);
  });

  test.each([
    [{ format: '2' }, 'written by a newer agent'],
    [{ format: '1', 'json.gz': 'junk' }, 'is damaged'],
  ])('name what is wrong with %j', async (data, message) => {
    const namespace = await server.newNamespace();
    await server.kube.create({ ...reference(SECRET, 'web.unit-0.state', namespace), data: secretData(data) });
    await expect(open(namespace).load(forever)).rejects.toThrow(message);
  });
});
