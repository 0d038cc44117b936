// A worker with a volume dies, is replaced, and comes back. Each test carries on from the last.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { labObstacle } from '../support/machines/lab.ts';
import { endLifeAtFailure } from '../support/machines/life.ts';
import type { Machine } from '../support/machines/machine.ts';
import { PATIENTLY, SshCluster } from '../support/machines/ssh-cluster.ts';
import { toolboxPod } from '../support/pods.ts';

const LONG = { timeout: 900_000 };
const VOLUMES = '/var/lib/slipway/volumes';

describe.skipIf(labObstacle())('one control plane and one worker', () => {
  let cluster: SshCluster;
  let [controlPlane, old, successor]: Machine[] = [];

  beforeAll(async () => {
    cluster = await SshCluster.onMachines(3);
    [controlPlane, old, successor] = cluster.lab.machines;
    await cluster.create({ hosts: [controlPlane, old].map(({ address }) => ({ address })) });
    await cluster.loadToolbox();
    const { metadata, spec } = toolboxPod(
      'db',
      'echo started >>/data/starts; exec sleep 1d',
      { volumeMounts: [{ name: 'data', mountPath: '/data' }] },
      { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
    );
    const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '10Mi' } } };
    await cluster.kubectl.apply(
      { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data' }, spec: claim },
      {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        metadata,
        spec: { selector: { matchLabels: metadata.labels }, template: { metadata: { labels: metadata.labels }, spec } },
      },
    );
  }, LONG.timeout);
  endLifeAtFailure(() => cluster);
  afterAll(() => cluster?.[Symbol.asyncDispose](), LONG.timeout);

  const startsOn = async (machine: Machine) => (await machine.attempt(`cat ${VOLUMES}/*/starts`)).stdout.trim();
  const nodeNames = async () => (await cluster.nodes()).map(({ name }) => name);
  async function refusal(command: string, ...args: string[]) {
    const { result } = await cluster.start(command, ...args).done;
    expect((await cluster.summary()).state).toBe('provisioned');
    return result.error;
  }

  test('the list has hosts and volumes, and what would lose them is refused', LONG, async () => {
    await expect.poll(() => startsOn(old), PATIENTLY).toBe('started');
    expect(await cluster.ok('machines')).toMatchObject({
      machines: [
        { role: 'control-plane', host: controlPlane.address, node: controlPlane.name, health: 'ready', volumes: [] },
        { pool: 'md-0', host: old.address, node: old.name, health: 'ready', volumes: [{ claim: 'default/data' }] },
      ],
      spares: [],
    });
    expect(await refusal('replace', controlPlane.name)).toMatchObject({ code: 'no-quorum' });
    expect(await refusal('replace', old.address)).toMatchObject({ code: 'storage-choice-needed' });
    expect(await refusal('delete')).toMatchObject({
      code: 'storage-choice-needed',
      message: expect.stringContaining(`${old.name}:${VOLUMES}/`),
    });
    expect(await refusal('move', '--to-self')).toMatchObject({ code: 'move-refused' });
    expect(await refusal('clean-host', old.address)).toMatchObject({ code: 'invalid-change' });
  });

  test('a host that is powered off gives way to a new one, where its pod gets an empty volume', LONG, async () => {
    await old.powerOff();
    expect(await refusal('replace', old.name, '--destroy-storage')).toMatchObject({
      code: 'check-failed',
      remedy: expect.stringContaining('--host ADDRESS'),
    });
    const { notes } = await cluster.ok('replace', old.name, '--destroy-storage', '--host', successor.address);
    expect(notes.join('\n')).toMatch(/volume default\/data.*was not cleaned/s);
    expect(await nodeNames()).toEqual([controlPlane.name, successor.name]);
    await expect.poll(() => startsOn(successor), PATIENTLY).toBe('started');
    const { machines, spares } = await cluster.ok('machines');
    expect([machines[1].volumes.length, spares]).toMatchObject([1, [{ address: old.address, needsCleaning: true }]]);
    expect((await cluster.kubectl.json('get', 'pv')).items).toHaveLength(1);
  });

  test('back on, the old host is refused as a node, and is bare once it is cleaned', LONG, async () => {
    await old.powerOn();
    const journal = async () => (await old.attempt('journalctl -u kubelet --output=cat | grep -m1 "taken out"')).stdout;
    await expect.poll(journal, PATIENTLY).toContain('taken out of the cluster');
    expect([await nodeNames(), await startsOn(old)]).toEqual([[controlPlane.name, successor.name], 'started']);

    await cluster.ok('clean-host', old.address);
    expect(await cluster.leftovers([old])).toEqual([]);
    expect((await cluster.ok('machines')).spares).toMatchObject([{ needsCleaning: false }]);
    expect((await cluster.kubectl.json('get', 'validatingadmissionpolicies')).items).toEqual([]);
  });

  test('a scale whose token expires while it is stopped is finished by resume', LONG, async () => {
    const { kubectl } = cluster;
    const tokens = ['secrets', '-n', 'kube-system', '--field-selector=type=bootstrap.kubernetes.io/token'];
    await kubectl('delete', ...tokens);
    const scaling = cluster.start('scale', '--workers', '2');
    await scaling.untilStep('machines');
    await old.cut();
    await expect.poll(async () => (await kubectl.json('get', ...tokens)).items, PATIENTLY).toHaveLength(1);
    await scaling.signal('SIGKILL');
    await kubectl('delete', ...tokens);
    await old.reconnect();

    expect((await cluster.ok('resume')).notes).toContainEqual(expect.stringContaining('join token'));
    expect(await cluster.nodes()).toMatchObject(
      [controlPlane, old, successor].map(({ name }) => ({ name, ready: true })),
    );
  });

  test('with no spare the same host is installed afresh, and a delete can keep the folders', LONG, async () => {
    const before = (await cluster.ok('machines')).machines.find(({ host }) => host === old.address);
    await cluster.ok('replace', old.name);
    const after = (await cluster.ok('machines')).machines.find(({ host }) => host === old.address);
    expect([after.health, after.name === before.name]).toEqual(['ready', false]);

    const { left, destroyed } = await cluster.ok('delete', '--keep-storage');
    expect([left, destroyed]).toMatchObject([[{ name: 'default/data', why: 'kept' }], []]);
    const [node, folder] = left[0].id.split(':');
    expect([node, (await successor.run(`cat ${folder}/starts`)).trim()]).toEqual([successor.name, 'started']);
    expect((await cluster.leftovers()).filter((line) => !line.includes('/var/lib/slipway'))).toEqual([]);
  });
});
