// The unit agent in real pods, with real Pebble. Each test goes on from the one before.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { HELLO, writeCharm } from '../../support/models/charms.ts';
import { CHECKOUT } from '../../support/home.ts';
import { TestModel } from '../../support/models/model.ts';

const PATIENTLY = { timeout: 150_000, interval: 700 };
const model = new TestModel();
beforeAll(() => model.create());
afterAll(() => model[Symbol.asyncDispose]());

const runsOf = async (unit: string): Promise<string[]> =>
  (await model.status(unit)).history.map(({ name, outcome }: any) => (outcome === 'failed' ? `${name}!` : name));
const hooksOf = async (unit: string) => (await runsOf(unit)).filter((name) => !/^(action:|exec)/.test(name));
const portsOf = async (application: string) =>
  (await model.get('service', application)).spec.ports.map(({ port, protocol }: any) => `${port}/${protocol}`);
const inPod = (pod: string, ...command: string[]) =>
  model.kubectl('exec', '-n', model.name, pod, '-c', 'charm', '--', ...command);

describe('a charm on ops, with no root', () => {
  const ATTACHED = ['data_storage_attached:data/0:/srv/data/0', 'data_storage_attached:data/1:/srv/data/1'];
  const PRELUDE = 'import json, os, time; box = self.unit.get_container("box")\n';
  const python = async (code: string) =>
    JSON.parse((await model.app('run', 'probe/0', 'probe', `code=${PRELUDE}${code}`)).results.json);
  const events = () => python('result = list(self.stored.seen); self.stored.seen = []');
  const untilHook = (name: string) =>
    expect.poll(async () => (await hooksOf('probe.unit-0')).at(-1), PATIENTLY).toBe(name);

  test('starts in order, commands Pebble, and finds its storage and resources', async () => {
    const charm = writeCharm(model.home.file('probe'), {
      'metadata.yaml': `name: probe
charm-user: non-root
containers:
  box: {resource: image, uid: 1000, gid: 1000, mounts: [{storage: data, location: /mnt}]}
resources:
  image: {type: oci-image, upstream-source: "localhost/slipway/toolbox:latest"}
  seed: {type: file, filename: seed.bin}
  absent: {type: file, filename: absent.bin}
storage:
  data: {type: filesystem, location: /srv/data, multiple: {range: 2-3}}
`,
      'actions.yaml': 'probe: {params: {code: {type: string}}}\n',
      'requirements.txt': readFileSync(join(HELLO, 'requirements.txt'), 'utf8'),
      'src/charm.py': readFileSync(join(CHECKOUT, 'test/support/models/ops-probe.py'), 'utf8'),
    });
    await model.app('deploy', charm, '--resource', `seed=${model.home.file('given', Buffer.from([0, 255, 13, 10]))}`);

    const found = await python(`
box.push("/mnt/1/note", "kept")
seed = model.resources.fetch("seed")
self.unit.set_ports(8080, ops.Port("udp", 53), ops.Port("icmp", None))
result = dict(
  events=list(self.stored.seen), users=[os.getuid(), int(box.exec(["id", "-u"]).wait_output()[0])],
  note=(model.storages["data"][1].location / "note").read_text(), seed=[seed.name, list(seed.read_bytes())],
  absent=raised(lambda: model.resources.fetch("absent")), image=model.resources.fetch("image").read_text())
self.stored.seen = []`);
    expect(found).toEqual({
      events: ['install', 'leader_elected', ...ATTACHED, 'config_changed', 'start', 'box_pebble_ready'],
      users: [170, 1000],
      note: 'kept',
      seed: ['seed.bin', [0, 255, 13, 10]],
      absent: 'ModelError',
      image: expect.stringContaining('registrypath: localhost/slipway/toolbox:latest'),
    });
    await expect.poll(async () => (await model.status('probe.unit-0')).pod.ready, PATIENTLY).toBe(true);
    await expect.poll(() => portsOf('probe'), PATIENTLY).toEqual(['53/UDP', '8080/TCP']);
  });

  test('hears of notices, of a check that fails and recovers, and of a new Pebble', async () => {
    await python(`
box.pebble.notify(ops.pebble.NoticeType.CUSTOM, "example.com/backup")
check = {"override": "replace", "period": "500ms", "timeout": "400ms", "threshold": 2, "exec": {"command": "ls /mnt/0/well"}}
box.add_layer("checks", {"checks": {"well": check}})`);
    await untilHook('box-pebble-check-failed');
    await inPod('probe-0', 'touch', '/srv/data/0/well');
    await untilHook('box-pebble-check-recovered');
    await model.kubectl.attempt('exec', '-n', model.name, 'probe-0', '-c', 'box', '--', 'kill', '1');
    await untilHook('box-pebble-ready');
    const seen = await events();
    expect(seen.slice(0, 2).sort()).toEqual([
      'box_pebble_check_failed:well',
      'box_pebble_custom_notice:example.com/backup',
    ]);
    expect(seen.slice(-2)).toEqual(['box_pebble_check_recovered:well', 'box_pebble_ready']);
  });

  test('a replaced pod stops and sets itself up again, with its state, its storage and the lead', async () => {
    await model.kubectl('delete', 'pod', '-n', model.name, 'probe-0');
    await untilHook('box-pebble-ready');
    expect(
      await python('result = [list(self.stored.seen), box.pull("/mnt/1/note").read(), self.unit.is_leader()]'),
    ).toEqual([['stop', 'upgrade_charm', 'config_changed', 'start', 'box_pebble_ready'], 'kept', true]);
    // Only to spare the CPU.
    await model.kubectl('scale', 'statefulset', '-n', model.name, 'probe', '--replicas=0');
  });
});

describe('a charm with no workload', () => {
  const exec = async (pod: string, line: string) => (await inPod(pod, 'juju-exec', line)).trim();

  test('has one leader among its pods, which publishes for all of them', async () => {
    const charm = writeCharm(model.home.file('bare'), {
      'metadata.yaml': 'name: bare\n',
      'config.yaml': 'options:\n  mode: {type: string, default: calm}\n',
      dispatch: `#!/bin/sh
set -e
case $JUJU_DISPATCH_PATH in
hooks/start) open-port "900\${JUJU_UNIT_NAME#*/}"; status-set blocked 'needs a friend' ;;
hooks/leader-elected) application-version-set "led by $JUJU_UNIT_NAME" ;;
hooks/upgrade-charm) [ "$(config-get mode)" != stuck ] ;;
hooks/config-changed)
  state-set "runs=$(state-get runs)x"
  if [ "$(config-get mode) $(is-leader)" = 'crash False' ] && mkdir /var/lib/juju/crashed; then
    open-port 6666
    kill -KILL "$(pidof node)"
    sleep 60
  fi ;;
esac
`,
    });
    // Either unit could win it, and the last test needs the leader to be the one that is removed.
    await model.kubectl.apply({
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      metadata: { name: 'bare-leader', namespace: model.name, labels: { 'slipway.io/application': 'bare' } },
      spec: { holderIdentity: 'bare/1', leaseDurationSeconds: 600 },
    });
    await model.app('deploy', charm, '-n', '2');
    expect(await model.status('bare')).toMatchObject({
      leader: 'bare/1',
      workloadVersion: 'led by bare/1',
      status: { status: 'blocked', message: 'needs a friend' },
    });
    expect(await hooksOf('bare.unit-0')).toEqual(['install', 'leader-settings-changed', 'config-changed', 'start']);
    expect(await portsOf('bare')).toEqual(['9000/TCP', '9001/TCP']);
    expect(await exec('bare-1', 'status-set --application active ours; is-leader')).toBe('True');
    expect(await exec('bare-0', 'is-leader')).toBe('False');
  });

  test('a hook whose agent is killed commits nothing, and runs again', async () => {
    await model.start('config', 'bare', 'mode=crash').done;
    await expect
      .poll(async () => (await hooksOf('bare.unit-0')).slice(4), PATIENTLY)
      .toEqual(['config-changed!', 'config-changed']);
    expect(await exec('bare-0', 'state-get runs; opened-ports')).toBe('xx\n9000/tcp');
  });

  test('a refresh stops at a unit that fails, and the other goes on with its old charm', async () => {
    const charm = writeCharm(model.home.file('bare'), { news: 'second' });
    const { result } = await model.start('refresh', 'bare', charm, '--config', 'mode=stuck').done;
    expect(result.error.message).toContain('bare/1: hook failed: "upgrade-charm"');
    expect(await exec('bare-0', 'config-get mode; cat news || echo first')).toBe('stuck\nfirst');
    expect((await model.get('statefulset', 'bare')).status).toMatchObject({ readyReplicas: 1, updatedReplicas: 1 });
    await model.app('config', 'bare', 'mode=calm');
    expect(await exec('bare-0', 'cat news')).toBe('second');
  });

  test("when the leader is removed the other takes over, with the application's status and its own ports", async () => {
    await model.app('scale', 'bare', '1');
    await expect
      .poll(() => model.status('bare'), PATIENTLY)
      .toMatchObject({
        leader: 'bare/0',
        workloadVersion: 'led by bare/0',
        status: { status: 'active', message: 'ours' },
      });
    await expect.poll(() => portsOf('bare'), PATIENTLY).toEqual(['9000/TCP']);
  });
});
