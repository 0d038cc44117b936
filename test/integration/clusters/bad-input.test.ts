import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { TestHome } from '../../support/home.ts';

const FILES: Record<string, string> = {
  'misspelt.yaml': 'name: demo\nplatfrom: local\n',
  'broken.yaml': 'name: demo\nvariables:\n\tA: b\n',
  'nameless.yaml': 'workers: 1\n',
};

test.each([
  ['cluster create Not_Valid', 'name "Not_Valid": A name holds only'],
  ['cluster create ../up', 'so not "."'],
  ['cluster create', 'NAME: The cluster needs a name.'],
  ['cluster create demo --platform moon', '--platform: There is no platform "moon"'],
  ['cluster create demo --set workers=2', '--set workers: A local cluster has one node for now'],
  ['cluster create demo --set wrokers=1', 'Did you mean "workers"?'],
  ['cluster create demo --set workers', '--set takes KEY=VALUE'],
  ['cluster create demo --timeout soon', 'Give a duration'],
  ['cluster create demo --dryrun', 'Did you mean --dry-run?'],
  ['cluster create -f misspelt.yaml', 'misspelt.yaml:2:1: Unknown key "platfrom". Did you mean "platform"?'],
  ['cluster create -f broken.yaml', 'broken.yaml:3:1: This is not valid YAML: Tabs'],
  ['cluster create -f nameless.yaml', 'nameless.yaml: The cluster needs a name.'],
  ['cluster create -f absent.yaml', 'there is no such file'],
  ['cluster create -f /dev/zero', 'over 256 KiB'],
  ['cluster status ghost', 'There is no cluster "ghost".'],
  ['cluster delete .. --yes', 'is not a cluster name'],
  ['cluster craete demo', 'Did you mean create?'],
  ['app inspect example:web-and-db', 'it is a bundle'],
  ['system run --platform moon', 'There is no platform "moon"'],
])('`%s` exits 2 and changes nothing', async (line, message) => {
  await using home = new TestHome();
  const args = line.split(' ').map((word) => (word in FILES ? home.file(word, FILES[word]) : word));
  const [plain, json] = await Promise.all([home.run(...args), home.run(...args, '--json')]);
  expect([plain.code, plain.stdout, plain.stderr]).toEqual([2, '', expect.stringContaining(message)]);
  expect([json.code, json.events]).toEqual([
    2,
    [
      {
        type: 'result',
        ok: false,
        error: expect.objectContaining({
          code: expect.any(String),
          message: expect.stringContaining(message),
          remedy: expect.any(String),
        }),
      },
    ],
  ]);
  expect(existsSync(home.path)).toBe(false);
});

test('--dry-run prints the manifests and starts nothing; the command line wins over the file', async () => {
  await using home = new TestHome();
  const file = home.file('a.yaml', 'name: from-file\nworkers: 1\n');
  const { stdout } = await home.run('cluster', 'create', 'demo', '-f', file, '--set', 'workers=0', '--dry-run');
  expect(parseAllDocuments(stdout).map((document) => document.toJS())).toMatchObject([
    { kind: 'LocalCluster', metadata: { name: 'demo' }, spec: { nodes: 0 } },
    { kind: 'LocalControlPlane' },
    { kind: 'Cluster' },
  ]);
  expect(existsSync(home.path)).toBe(false);
});

test('a taken name is refused, and so is a delete that nobody confirmed', async () => {
  await using home = new TestHome();
  await home.run('cluster', 'create', 'demo', '--timeout', '1ms');
  const again = await home.run('cluster', 'create', 'demo', '--json');
  const unconfirmed = await home.run('cluster', 'delete', 'demo', '--json');
  expect([again, unconfirmed].map(({ code, result }) => [code, result.error.code])).toEqual([
    [2, 'name-taken'],
    [2, 'not-confirmed'],
  ]);
  expect(home.clusterNames()).toEqual(['demo']);
});

test('with no components, doctor and create say how to get them', async () => {
  await using home = new TestHome();
  home.env.SLIPWAY_CACHE = home.file('empty-cache');
  for (const args of [['doctor'], ['cluster', 'create', 'demo']]) {
    const { code, result } = await home.run(...args, '--json');
    expect([code, result.error.message, result.error.remedy]).toEqual([
      1,
      expect.stringContaining('etcd is missing'),
      expect.stringContaining('npm run setup'),
    ]);
  }
  expect(home.clusterNames()).toEqual([]);
});

test('doctor blocks where no cgroup is mounted, and its fix works', async () => {
  await using home = new TestHome();
  const cgroupCheck = async (then: string) => {
    home.enter = [
      'unshare',
      '--mount',
      'sh',
      '-c',
      `mount -t tmpfs tmpfs /sys/fs/cgroup && ${then} && exec "$@"`,
      'sh',
    ];
    const { code, events } = await home.run('--json', 'doctor');
    return { code, ...events.find(({ id }) => id === 'cgroups') };
  };
  const blocked = await cgroupCheck('true');
  expect(blocked).toMatchObject({ code: 1, status: 'block', detail: expect.stringContaining('No cgroup is mounted') });
  expect(await cgroupCheck(blocked.command.replace('sudo ', ''))).toMatchObject({ code: 0, status: 'pass' });
});
