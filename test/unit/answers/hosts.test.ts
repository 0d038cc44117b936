import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseDraft, renderAnswers } from '../../../electron/engine/answers/answers-file.ts';
import { previewAnswers } from '../../../electron/engine/answers/preview.ts';
import { resolveDraft } from '../../../electron/engine/answers/resolve.ts';
import { hostsChange } from '../../../electron/engine/clusters/operations/scale-hosts.ts';
import { labelProblem, readTaint, taintProblem } from '../../../electron/engine/platforms/kubeadm/node-labels.ts';
import { sshManifests } from '../../../electron/engine/platforms/ssh/manifests.ts';
import { InputError } from '../../../shared/common/errors.ts';
import { placedHosts, wantedHosts } from '../../../shared/common/hosts.ts';

const read = async (text: string, platform = 'ssh') =>
  resolveDraft(parseDraft(`name: demo\nplatform: ${platform}\n${text}`, 'a.yaml'), {});
const POOLED = `pools:
  - name: web
    labels: { tier: web, version: 1.30, node-role.kubernetes.io/web: }
    taints: ['dedicated=web:NoSchedule']
  - { name: batch, size: 1 }
hosts: [a, { address: b, name: bee }, { address: c, pool: batch }, { address: d, pool: batch }]
`;

describe('counts default to the hosts listed', () => {
  test.each([
    ['hosts: [a]', 1, 0, 'a'],
    ['hosts: [a, b, c]', 1, 2, 'a b c'],
    ['hosts: [a, b, c]\nworkers: 1', 1, 1, 'a b'],
    ['hosts: [a, { address: b, role: control-plane }]', 1, 1, 'b a'],
    ['hosts: [a, b, c, d]\ncontrolPlanes: 3\nvariables: { VIRTUAL_IP: 10.0.0.9 }', 3, 1, 'a b c d'],
    [POOLED, 1, 2, 'a b c'],
  ])('%j', async (text, controlPlanes, workers, wanted) => {
    const answers = await read(text);
    expect(answers).toMatchObject({ controlPlanes, workers });
    expect(wantedHosts(answers).map(({ address }) => address)).toEqual(wanted.split(' '));
  });
});

test.each([
  ['workers: 0', 'hosts: List at least one host'],
  ['hosts: a', 'a.yaml:3:1: "hosts" must be a list'],
  ['hosts:\n  - adress: a', 'a.yaml:4:5: Unknown key "adress". Did you mean "address"?'],
  ['hosts:\n  - a\n  - name: b', 'a.yaml:5:5: A host needs an address'],
  ['hosts:\n  - a\n  -\n  - b', 'A host needs an address'],
  ['hosts: [a, a]', 'a.yaml:3:12: An earlier host has a too.'],
  ['hosts: [-oProxyCommand=x]', 'is not an address'],
  ['hosts: ["a:2222"]', 'ssh://a:2222'],
  ['hosts: [{ address: a, role: master }]', 'A role is control-plane or worker, not "master".'],
  ['hosts: [{ address: a, role: worker }]', 'Each control plane needs a host'],
  ['hosts: [{ address: a, name: Big_One }]', 'A node’s name has'],
  ['hosts: [{ address: a, nodeAddress: a.test }]', 'is not an IPv4 address'],
  ['hosts: [a, { address: b, pool: wbe }]\npools: [web]', 'There is no pool "wbe". Did you mean "web"?'],
  ['hosts: [a, b]\nworkers: 2', 'a.yaml:4:1: Each worker needs a host: that is 2, and "hosts" has 1'],
  ['hosts: [a, b]\nworkers: 2\npools: [web]', 'The pools hold 1 workers, not 2.'],
  ['hosts: [a, b, c]\ncontrolPlanes: 3', 'Several control planes must share one address.'],
  ['hosts: [10.0.0.9]\nvariables: { VIRTUAL_IP: 10.0.0.9 }', 'is a host’s own address'],
  ['hosts: [a]\nvariables: { VIRTUAL_IP: 10.244.0.9 }', 'lies in the cluster’s own network'],
  ['hosts: [a]\nvariables: { CONTROL_PLANE_ENDPOINT: "https://lb" }', 'Give a name or an IPv4 address'],
  ['hosts: [a]\npools: [web, web]', 'An earlier pool is named web too.'],
  ['hosts: [a]\npools: [{ name: web, taints: [dedicated] }]', 'a.yaml:4:31: "dedicated" is not a taint'],
  ['hosts: [a]\npools: [{ name: web, labels: { a: "b,c=d" } }]', '"b,c=d" is not a value'],
  ['hosts: [a]\npools: [{ name: web, labels: { kubernetes.io/os: x } }]', 'keeps the label kubernetes.io/os'],
  ['hosts: [a]\npools: [{ name: web, variables: { A: b } }]', 'a pool has no "variables" of its own'],
  [`hosts: [${Array.from({ length: 101 }, (_, at) => `h${at}`).join(', ')}]`, 'at most 100 hosts, not 101'],
])('refuses %#: %s', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('a password in an address is refused and not repeated', async () => {
  const { message } = await read('hosts: ["ssh://me:hunter2@a"]').catch((error) => error);
  expect(message).toContain('holds no password');
  expect(message).not.toContain('hunter2');
});

test('a platform refuses by name the keys that it cannot honour', async () => {
  await expect(read('hosts: [a]', 'local')).rejects.toThrow('a.yaml:3:1: The local platform takes no "hosts".');
  await expect(read('pools: [{ name: a, size: 1 }]', 'local')).rejects.toThrow('The local platform takes no "pools".');
  await expect(read('pools: [a]', 'aws')).rejects.toThrow('A pool needs a "size".');
});

test('a saved file reads back the same, and the preview points at it', async () => {
  const answers = await read(POOLED);
  expect(answers.pools![0].labels).toEqual({ tier: 'web', version: '1.30', 'node-role.kubernetes.io/web': '' });
  expect(await resolveDraft(parseDraft(renderAnswers(answers), 'b.yaml'), {})).toEqual(answers);
  expect((await previewAnswers(answers)).command).toBe('slipway cluster create -f demo.yaml');
});

test('labels go by kubelet where it may set them, and otherwise by the Machine', async () => {
  const objects: any[] = await sshManifests(await read(POOLED));
  const web = (kind: string) => objects.find((one) => one.kind === kind && one.metadata.name === 'demo-web').spec;
  const { taints, kubeletExtraArgs } = web('KubeadmConfigTemplate').template.spec.joinConfiguration.nodeRegistration;
  expect(taints).toEqual([{ key: 'dedicated', value: 'web', effect: 'NoSchedule' }]);
  expect(kubeletExtraArgs).toContainEqual({ name: 'node-labels', value: 'tier=web,version=1.30' });
  expect(web('MachineDeployment').template.metadata.labels).toMatchObject({ 'node-role.kubernetes.io/web': '' });
});

test('any entries are read or refused, and what is accepted stays one label or one taint', async () => {
  const text = fc.oneof(fc.string(), fc.stringMatching(/^[ab/.=:, -]{0,6}(:NoSchedule)?$/));
  const key = fc.constantFrom('address', 'role', 'pool', 'name', 'size', 'labels', 'taints', '__proto__');
  const list = fc.array(fc.oneof(text, fc.dictionary(key, fc.oneof(text, fc.jsonValue({ maxDepth: 2 })))));
  await fc.assert(
    fc.asyncProperty(list, list, text, text, async (hosts, pools, one, other) => {
      await read(`hosts: ${JSON.stringify(hosts)}\npools: ${JSON.stringify(pools)}`).catch((error) =>
        expect(error).toBeInstanceOf(InputError),
      );
      if (!labelProblem(one, other)) expect(one + other).not.toMatch(/[,=\s]/);
      const { key: name, value, effect } = readTaint(one);
      if (!taintProblem(one, [])) expect(`${name}${value ? `=${value}` : ''}:${effect}`).toBe(one.replace('=:', ':'));
    }),
    { seed: 14, numRuns: 200 },
  );
});

describe('a scale', () => {
  const roster = (abandoned: string[] = []) =>
    ({ machines: ['a', 'b', 'c'].map((host) => ({ host })), abandoned }) as any;

  test('takes a spare, and a named host before it', async () => {
    const answers = await read(POOLED);
    const scale = { workers: 2, pool: 'batch' };
    expect(hostsChange(answers, roster(), scale, []).touched).toEqual(['d']);
    const { after, touched } = hostsChange(answers, roster(), scale, ['e']);
    expect(touched).toEqual(['e']);
    expect(after).toMatchObject({ workers: 3, pools: [{ size: 1 }, { size: 2 }] });
    expect(placedHosts(after).map(({ address }) => address)).toEqual(['a', 'b', 'c', 'e', 'd']);
  });

  test('moves a spare to the group that it is named for', async () => {
    const { after } = hostsChange(await read(POOLED), roster(), { controlPlanes: 3 }, ['d', 'e']);
    expect(after.hosts.slice(3)).toEqual(['d', 'e'].map((address) => ({ address, role: 'control-plane' })));
  });

  test.each([
    [{ workers: 2 }, [], 'Its groups of workers are: web, batch.'],
    [{ workers: 2, pool: 'web' }, [], 'that is 2, and the cluster has 1'],
    [{ workers: 2, pool: 'batch' }, ['bee'], 'b is in use, as a worker of web.'],
    [{ workers: 2, pool: 'web', controlPlanes: 3 }, ['e'], 'It is not clear which'],
  ])('refuses %j with %j', async (scale, named, message) => {
    const answers = await read(POOLED);
    expect(() => hostsChange(answers, roster(), scale, named)).toThrow(message);
  });
});
