import { describe, expect, test } from 'vitest';
import { deadMachines } from '../../../electron/engine/clusters/machines/dead-machines.ts';
import { mayHaveJoined } from '../../../electron/engine/clusters/machines/join-tokens.ts';
import { machineList } from '../../../electron/engine/clusters/machines/list.ts';
import { quorumObstacle } from '../../../electron/engine/clusters/machines/quorum.ts';
import { hostsAfter, machineNamed } from '../../../electron/engine/clusters/operations/replace/rules.ts';
import { healthChecks } from '../../../electron/engine/platforms/kubeadm/health-checks.ts';
import { volumeOnNode } from '../../support/clouds/cloud-controllers.ts';

const NOW = Date.parse('2026-01-01T12:00:00Z');
const answers: any = {
  name: 'demo',
  controlPlanes: 1,
  workers: 2,
  hosts: ['admin@a', 'admin@b', 'admin@c', 'admin@d'].map((address) => ({ address })),
};

function node(name: string, status = 'True', minutesAgo = 60): any {
  const lastTransitionTime = new Date(NOW - minutesAgo * 60_000).toISOString();
  const conditions = [{ type: 'Ready', status, lastTransitionTime }];
  return { kind: 'Node', metadata: { name }, spec: { providerID: `id-${name}` }, status: { conditions } };
}

function entry(name: string, more = {}): any {
  const place = { host: `admin@${name}`, instance: `id-${name}`, node: name };
  return { name: `m-${name}`, role: 'worker', pool: 'md-0', isDeleting: false, ...place, ...more };
}

const listOf = (machines: any[], nodes: any[], volumes: any[] = [], problem?: string) =>
  machineList(answers, { machines, abandoned: ['admin@d'] }, { nodes, volumes, problem });

describe('the list', () => {
  test('goes by the Nodes, also for a machine that joined since the last run or whose Node is gone', () => {
    const roster = [entry('a', { node: undefined }), entry('b'), entry('c', { node: undefined, instance: undefined })];
    const stranger = { ...node('x'), spec: {} };
    const { machines, spares } = listOf(roster, [node('a'), stranger], [volumeOnNode('data', 'b')]);
    expect(machines).toMatchObject([
      { node: 'a', health: 'ready', volumes: [] },
      { node: 'b', health: 'no-node', volumes: [{ name: 'data' }] },
      { node: undefined, health: 'joining', volumes: [] },
    ]);
    expect(spares).toEqual([{ address: 'admin@d', role: 'worker', pool: 'md-0', needsCleaning: true }]);
  });

  test('calls nothing ready while the API server is silent', () => {
    expect(listOf([entry('a')], [node('a')], [], 'No answer').machines[0].health).toBe('unknown');
  });
});

describe('dead machines', () => {
  function judge(nodes: any[], { names = ['a', 'b', 'c'], volumes = [] as any[], more = [] as any[] } = {}) {
    const check: any = { ...healthChecks('demo')[1], status: { targets: names.map((name) => `m-${name}`) } };
    const { machines } = listOf([...['a', 'b', 'c'].map((name) => entry(name)), ...more], nodes, volumes);
    return deadMachines([check], machines, nodes, NOW).map(({ machine, obstacle, mustWait }) => [
      machine.node,
      obstacle ?? (mustWait ? 'wait' : 'replace'),
    ]);
  }
  const oneDead = [node('a', 'Unknown', 6), node('b'), node('c')];

  test('are those not Ready for five minutes or without a Node, unless the check leaves them out', () => {
    expect(judge(oneDead)).toEqual([['a', 'replace']]);
    expect(judge(oneDead.slice(1))).toEqual([['a', 'replace']]);
    expect(judge([node('a', 'False', 4), node('b'), node('c')])).toEqual([]);
    expect(judge(oneDead, { names: ['b', 'c'] })).toEqual([]);
  });

  test('stay if all that they lack is a pod network', () => {
    const bare = node('a', 'False', 6);
    bare.status.conditions[0].message = 'container runtime network not ready: reason:NetworkPluginNotReady';
    expect(judge([bare, node('b'), node('c')])).toEqual([['a', expect.stringContaining('no pod network')]]);
  });

  test('stay if they hold a volume, if most are down, or while another joins', () => {
    expect(judge(oneDead, { volumes: [volumeOnNode('data', 'a')] })).toEqual([['a', expect.stringContaining('data')]]);
    const most = [node('a', 'Unknown', 6), node('b', 'Unknown', 1), node('c')];
    expect(judge(most)).toEqual([['a', expect.stringContaining('2 of the 3')]]);
    expect(judge(oneDead, { more: [entry('e', { node: undefined })] })).toEqual([['a', 'wait']]);
  });
});

test.for([
  [[], true, 'only control plane'],
  [['joining'], true, 'only control plane'],
  [['ready'], true, undefined],
  [['ready', 'ready'], true, undefined],
  [['ready', 'not-ready'], true, 'no quorum'],
  [['ready', 'not-ready'], false, undefined],
  [['no-node', 'not-ready'], false, 'no API server'],
  [['ready', 'ready', 'ready', 'not-ready'], true, undefined],
  [['ready', 'ready', 'deleting', 'not-ready'], true, 'no quorum'],
] as const)('beside control planes that are %j (stacked etcd: %s), the obstacle is %s', ([healths, isStacked, why]) => {
  const others: any[] = healths.map((health, index) => ({ name: `m${index}`, health }));
  expect(quorumObstacle(others, isStacked)).toEqual(why && expect.stringContaining(why));
});

test('a Node that no Machine has claimed may be that of a machine whose token expired', () => {
  const machine: any = { metadata: { name: 'new' }, spec: { providerID: 'id-new' } };
  const claimed = { ...node('old'), metadata: { name: 'old', annotations: { 'cluster.x-k8s.io/machine': 'm-old' } } };
  expect(mayHaveJoined(machine, [{ ...claimed, spec: {} }, node('other')])).toBe(false);
  expect(mayHaveJoined(machine, [node('new')])).toBe(true);
  expect(mayHaveJoined(machine, [{ ...node('new'), spec: {} }])).toBe(true);
  expect(mayHaveJoined({ ...machine, spec: {} }, [node('other')])).toBe(true);
});

describe('a replace on hosts', () => {
  const list = listOf(
    [entry('a', { role: 'control-plane', pool: undefined }), entry('b'), entry('c', { node: 'n' })],
    [],
  );
  const after = (machine: string, address: string) =>
    hostsAfter(answers, list, machineNamed(answers, list, machine), { address }).map(
      (host) => `${host.address.slice(6)} ${host.pool ?? host.role}`,
    );

  test('knows a machine by its name, its node, its host’s address and its host’s name', () => {
    for (const word of ['m-c', 'n', 'admin@c', 'c']) expect(machineNamed(answers, list, word).name).toBe('m-c');
    expect(() => machineNamed(answers, list, 'd')).toThrow('No machine of "demo" runs on admin@d');
  });

  test('makes the successor the first free host of the group, and keeps every role', () => {
    expect(after('b', 'admin@e')).toEqual(['a control-plane', 'c md-0', 'e md-0', 'd md-0', 'b md-0']);
    expect(after('b', 'admin@b')).toEqual(['a control-plane', 'c md-0', 'b md-0', 'd md-0']);
    expect(after('a', 'admin@d')).toEqual(['b md-0', 'c md-0', 'd control-plane', 'a control-plane']);
    expect(() => after('b', 'admin@c')).toThrow('in use, by m-c');
  });
});
