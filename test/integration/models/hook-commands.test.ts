// Hook commands through the real client, as the real `ops` and as shell scripts call them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { reference, SERVICE } from '../../../shared/node/kube/objects.ts';
import { HELLO } from '../../support/models/charms.ts';
import { CHECKOUT, TestHome } from '../../support/home.ts';
import { type ApiServer, startApiServer, TestOperator } from '../../support/models/operator.ts';

const home = new TestHome();
let server: ApiServer;
let web: TestOperator;
const IMAGE = { registrypath: 'example.test/web:1', username: 'no', password: "it's: #1" };

beforeAll(async () => {
  server = await startApiServer(home);
  web = await TestOperator.deploy(server, {
    scale: 2,
    resources: { image: IMAGE },
    files: {
      // With no workload, actions run beside the hooks and so need no node.
      'metadata.yaml': `name: web
series: [kubernetes]
deployment: {mode: operator}
provides: {site: {interface: http}, admin: {interface: http}}
storage: {data: {type: filesystem, location: /srv}}
resources: {image: {type: oci-image}, unset: {type: oci-image}}
`,
      'actions.yaml': 'probe: {params: {code: {type: string}}}\n',
      'requirements.txt': readFileSync(join(HELLO, 'requirements.txt'), 'utf8'),
      'src/charm.py': readFileSync(join(CHECKOUT, 'test/support/models/ops-probe.py'), 'utf8'),
    },
  });
  await web.settled();
});
afterAll(() => home[Symbol.asyncDispose]());

async function python(unit: number, code: string) {
  const { state, results, message, stderr } = await web.action(unit, 'probe', { code });
  if (state !== 'completed') throw new Error(`${message}\n${stderr}\n${web.process.stdout.slice(-3000)}`);
  return JSON.parse(results.json as string);
}
const events = (unit: number) => python(unit, 'result = list(self.stored.seen); self.stored.seen = []');

describe('with ops', () => {
  test('stored state and deferred events outlive the pod, and a run that fails leaves them alone', async () => {
    await web.change({ config: { name: 'later' } });
    const failed = await web.action(0, 'probe', {
      code: 'self.stored.seen = []; self.framework.commit(); raise ValueError("boom")',
    });
    expect(failed).toMatchObject({ state: 'failed', exitCode: 1, stderr: expect.stringContaining('boom') });
    await web.replacePod();
    const start = ['config_changed', 'start', 'data_storage_attached:data/0:/srv'];
    expect(await events(0)).toEqual(['install', 'leader_elected', ...start]);
    await python(0, 'self.stored.deferred = True');
    expect(await events(0)).toEqual(['config_changed']);
    await web.change({ config: {} });
  });

  test('reads its surroundings', async () => {
    const spec = { ports: [{ port: 80 }] };
    const service: any = await server.kube.create({ ...reference(SERVICE, 'web', web.namespace), spec });
    const code = `
import yaml
network = model.get_binding("site").network
result = dict(
  config=dict(self.config), leader=self.unit.is_leader(), model=model.name, planned=self.app.planned_units(),
  secrets=model.juju_version.has_secrets, relations=list(model.relations["site"]),
  storage=[str(one.location) for one in model.storages["data"]],
  image=yaml.safe_load(model.resources.fetch("image").read_text()),
  network=[network.bind_address, network.ingress_address, network.egress_subnets],
  refusals=[raised(call) for call in (
    lambda: model.resources.fetch("unset"), lambda: model.get_cloud_spec(),
    lambda: model.storages.request("data"), lambda: model._backend.relation_list(7),
    lambda: model._backend.network_get("site", 7), lambda: model.get_secret(label="none"),
    lambda: model.get_secret(id="secret:9m4e2mr0ui3e8a215n4g"))])`;
    expect(await python(1, code)).toEqual({
      ...{ config: { size: 1 }, leader: false, model: web.namespace, planned: 2, secrets: true, relations: [] },
      storage: ['/srv'],
      image: IMAGE,
      network: [null, service.spec.clusterIP, [`${service.spec.clusterIP}/32`]],
      refusals: [
        ...Array(3).fill('ModelError'),
        ...['RelationNotFoundError', 'RelationNotFoundError', 'SecretNotFoundError', 'SecretNotFoundError'],
      ],
    });
  });

  test('sets statuses, the version and ports', async () => {
    await python(
      0,
      `self.unit.status = ops.BlockedStatus("--é 'needs' a\\nline"); self.app.status = ops.WaitingStatus("soon")
self.unit.set_workload_version("-1.2"); self.unit.set_ports(80, ops.Port("udp", 53), ops.Port("icmp", None))
self.unit.close_port("udp", 53)`,
    );
    await web.replacePod();
    const read =
      'result = [self.unit.status.message, self.app.status.name, sorted(map(repr, self.unit.opened_ports()))]';
    expect(await python(0, read)).toEqual([
      "--é 'needs' a\nline",
      'waiting',
      [expect.stringContaining('icmp'), expect.stringContaining('port=80')],
    ]);
    expect(await web.status()).toMatchObject({
      application: { workloadVersion: '-1.2', status: { status: 'waiting', message: 'soon' } },
      units: [{ ports: ['80/tcp', 'icmp'], workload: { status: 'blocked' } }, { workload: { status: 'unknown' } }],
    });
  });

  test('gives an action its results, log and failure', async () => {
    const code = 'event.log("--one"); event.set_results({"a": {"b": "x=y"}, "a.c": 2}); print("hi"); event.fail("no")';
    expect(await web.action(0, 'probe', { code })).toMatchObject({
      ...{ state: 'failed', message: 'no', exitCode: 0, stdout: 'hi\n', log: ['--one'] },
      results: { a: { b: 'x=y', c: '2' } },
    });
    expect((await web.settled()).units[0].agent.state).toBe('idle');
  });

  test("keeps its state with the runtime when the charm asks for Juju's storage", async () => {
    const storage = 'import ops.storage; storage = ops.storage.JujuStorage()\n';
    await python(0, `${storage}storage.save_snapshot("a/b[1]", {"n": 1, "t": ("yes", None), "s": "é\\n x "})`);
    const read = 'result = [storage.load_snapshot("a/b[1]")]; storage.drop_snapshot("a/b[1]")\n';
    expect(await python(0, `${storage}${read}result.append(raised(lambda: storage.load_snapshot("a/b[1]")))`)).toEqual([
      { n: 1, t: ['yes', null], s: 'é\n x ' },
      'NoSnapshotError',
    ]);
  });

  test('a secret is rotated, followed, retired, expired and removed', async () => {
    await Promise.all([events(0), events(1)]);
    const id = await python(
      0,
      `secret = self.app.add_secret({"key": "first\\n"}, label="pw", description="d", rotate=ops.SecretRotate.HOURLY)
assert secret.get_content(refresh=True) == {"key": "first\\n"}
result = secret.id`,
    );
    const follow = `secret = model.get_secret(id="${id}", label="theirs")
result = [secret.get_content(), raised(secret.get_info), raised(lambda: secret.set_content({"key": "mine"}))]`;
    expect(await python(1, follow)).toEqual([{ key: 'first\n' }, 'ModelError', 'ModelError']);
    const skipTo = (minutes: number) => web.write('date-offset', String(minutes * 60_000));

    skipTo(61);
    await web.change();
    expect(await events(0)).toEqual(['secret_rotate:pw:']);
    await web.change({ config: { size: 2 } });
    expect(await events(0)).toEqual(['config_changed']);
    skipTo(67);
    await web.change();
    expect(await events(0)).toEqual(['secret_rotate:pw:']);
    expect(await events(1)).toEqual(['config_changed', 'secret_changed:theirs:']);

    const refresh = `secret = model.get_secret(label="theirs")
result = [secret.get_content()["key"], secret.peek_content()["key"], secret.get_content(refresh=True)["key"]]`;
    expect(await python(1, refresh)).toEqual(['first\n', 'rotated', 'rotated']);
    expect(await events(0)).toEqual(['secret_remove:pw:1']);

    const expire = `secret = model.get_secret(label="pw"); secret.remove_revision(1)
secret.set_info(expire=datetime.timedelta(minutes=80), rotate=ops.SecretRotate.NEVER)
info = secret.get_info(); result = [info.revision, info.label, info.description, info.rotates, bool(info.expires)]`;
    expect(await python(0, expire)).toEqual([2, 'pw', 'd', null, true]);
    for (const [minutes, expected] of [
      [90, 1],
      [92, 0],
      [96, 1],
    ]) {
      skipTo(minutes);
      await web.change();
      expect(await events(0)).toEqual(Array(expected).fill('secret_expired:pw:2'));
    }
    await python(0, 'model.get_secret(label="pw").remove_all_revisions()');
    expect(await python(1, `result = raised(lambda: model.get_secret(id="${id}"))`)).toBe('SecretNotFoundError');
    expect(web.process.stdout).not.toContain('rotated');
  });
});

describe('from a shell', () => {
  test.each([
    ['config-get --format json --all; config-get name; config-get name --format=json', /"name":null.*\nnull$/],
    ['is-leader --format=json; is-leader', 'true\nTrue'],
    ['status-set active --application=False fine; status-get; status-get --format=json', /^active\n.*"fine"/],
    ['goal-state --format=json', /"web\/1":{"status":"waiting","since":"\d{4}-\d\d-\d\d \d\d:\d\d:\d\dZ"}/],
    [`printf '{"__proto__": "1.0", "b": ""}' | state-set --file -; state-get __proto__; state-get none`, '1.0'],
    ['open-port --endpoints site 90-95; opened-ports --endpoints | grep 90', '90-95/tcp (site)'],
    ['open-port 99; close-port 99/TCP --endpoints=site; opened-ports --endpoints | grep 99', '99/tcp (admin)'],
    ['id=$(secret-add --owner unit key#base64=/w==); secret-get "secret:${id##*/}" key#base64', '/w=='],
    ['id=$(secret-add key=1); secret-set $id key=2; secret-info-get $id | grep revision; secret-get $id key', /1\n2$/],
    ['payload-register docker web 1; payload-status-set web 1 stopping; payload-unregister web 1; echo ok', 'ok'],
    ['storage-list; storage-get -s data/0 location; storage-get --help | grep -e "-s  "', 'data/0\n/srv\n-s  (= )'],
    ['relation-ids site --format=json', '[]'],
    [
      'echo "$JUJU_UNIT_NAME ${OPERATOR_DISPATCH-unset} ${SLIPWAY_HOME-unset}"; [ "$PWD" = "$CHARM_DIR" ]',
      'web/0 unset unset',
    ],
  ])('%s', async (script, expected) => {
    const output = await web.sh(0, script);
    if (typeof expected === 'string') expect(output).toBe(expected);
    else expect(output).toMatch(expected);
  });

  test.each([
    [1, 'status-set --application active', 'not the leader'],
    [1, 'secret-add key=value', 'not the leader'],
    [1, 'pod-spec-set </dev/null', 'not the leader'],
    [0, 'status-set error', 'invalid status "error"'],
    [0, 'config-get --wat', 'unknown flag --wat'],
    [0, 'open-port 70000', 'invalid port'],
    [0, 'open-port 70-75; open-port 75', 'overlaps 70-75/tcp'],
    [0, 'state-set "key=$(printf %070000d 0)"', 'over 64 KiB'],
    [0, 'echo "[a" | state-set --file -', 'not valid YAML'],
    [0, 'secret-add hunter2', /^ERROR expected arguments of the form key=value\n$/],
    [0, 'secret-add --label a key=1; secret-add --label a key=2', 'already has that label'],
    [0, 'secret-add --expire soon key=1', '--expire takes'],
    [0, 'secret-grant "$(secret-add key=1)" -r 3', /^(?!.*not found).*no such relation/],
    [0, 'relation-get -r db:3 - pg/0', 'relation not found'],
    [0, 'action-set a=b', 'not running an action'],
    [0, 'leader-get', 'not supported'],
    [0, 'juju-reboot --now', 'not supported'],
    [0, 'JUJU_CONTEXT_ID=over is-leader', 'only while their hook'],
  ])('unit %i is refused: %s', async (unit, script, message) => {
    const { state, stderr } = await web.attempt(unit, script);
    expect([state, stderr]).toEqual(['failed', expect.stringMatching(message)]);
  });

  test("one unit cannot read another's secret", async () => {
    const id = await web.sh(1, 'secret-add --owner unit key=value');
    expect((await web.attempt(0, `secret-get ${id}`)).stderr).toContain('permission denied');
  });

  test('a flood of output is cut to its end', async () => {
    const output = await web.sh(0, 'head -c 5000000 /dev/zero; echo the end');
    expect([output.slice(0, 22), output.slice(-7)]).toEqual(['[The start is left out', 'the end']);
  });
});

test('a charm without dispatch runs the hooks that it has, and a bad pod spec is refused at once', async () => {
  const spec = '{version: 3, containers: [{name: main, image: web, prots: []}]}';
  await using old = await TestOperator.deploy(server, {
    retryHooks: false,
    files: { 'src/charm.py': '# unused', 'hooks/start': `#!/bin/sh\necho '${spec}' | pod-spec-set\n` },
  });
  const [{ history }] = (await old.settled()).units;
  expect(history.map(({ outcome }) => outcome)).toEqual(['skipped', 'skipped', 'skipped', 'failed']);
  expect(history[3].logTail?.join('\n')).toContain('prots');
});
