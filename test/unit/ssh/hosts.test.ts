import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkNetwork, checkReach } from '../../../electron/engine/platforms/ssh/checks/network.ts';
import * as system from '../../../electron/engine/platforms/ssh/checks/system.ts';
import { loginFailure } from '../../../electron/engine/platforms/ssh/host/failures.ts';
import { readFacts } from '../../../electron/engine/platforms/ssh/host/facts.ts';
import { lackedImages } from '../../../electron/engine/platforms/ssh/host/images.ts';
import { containerdFiles, kubeletFiles } from '../../../electron/engine/platforms/ssh/host/node-config.ts';
import { Report, sh } from '../../../electron/engine/platforms/ssh/host/script.ts';
import { sshCommand } from '../../../electron/engine/platforms/ssh/host/ssh-command.ts';
import { os } from '../../../shared/node/os/index.ts';

/** An Ubuntu VM with two networks, as the inspection prints it. Its second address is a virtual one. */
const UBUNTU = `kernel Linux
release 6.8.0-51-generic
cpu ${process.arch === 'x64' ? 'x86_64' : 'aarch64'}
os ubuntu
like debian
title Ubuntu 24.04.1 LTS
cpus 2
MemTotal: 4009204
SwapTotal: 0
free 30000000 40000000
systemd 255 (255.4-1ubuntu8)
controllers cpuset cpu io memory hugetlb pids
cgroup 2
resolv /run/systemd/resolve/resolv.conf
nameserver 192.168.1.1
route eth0	00000000	0101A8C0	0003	0	0	100	00000000	0	0	0
route eth0	0001A8C0	00000000	0001	0	0	100	00FFFFFF	0	0	0
route eth1	0000100A	00000000	0001	0	0	0	0000FFFF	0	0	0
local 10.16.0.7
local 127.0.0.1
local 192.168.1.5
local 192.168.1.20
local 192.168.1.20
source 1401A8C0:D431
port tcp 00000000000000000000000000000000:0016
port udp 3500007F:0035
time 1000`;

const RANGES = { POD_CIDR: '10.244.0.0/16', SERVICE_CIDR: '10.96.0.0/12' };

/** `changes` take the place of the lines with the same key. */
function subject(...changes: string[]): any {
  const keys = changes.map((line) => line.split(' ')[0]);
  const lines = [...UBUNTU.split('\n').filter((line) => !keys.includes(line.split(' ')[0])), ...changes];
  const facts = readFacts(new Report(lines.join('\n')), 900, 1100);
  return {
    facts,
    title: 'one',
    field: 'hosts.0',
    placed: { role: 'control-plane' },
    nodeAddress: facts.defaultAddress,
  };
}

const findingsOf = (host) =>
  [
    system.checkSystem(host),
    system.checkKernel(host, 'v1.36.0'),
    system.checkResources(host),
    system.checkClock(host),
    system.checkPorts(host),
    checkNetwork(host, RANGES),
    checkReach(host, [], [host], RANGES),
  ].filter(({ status }) => status !== 'pass');

test('a host’s addresses and ports are read from the kernel’s tables', () => {
  expect(subject().facts).toMatchObject({
    defaultAddress: '192.168.1.20',
    addresses: [
      { address: '10.16.0.7', prefix: 16, device: 'eth1' },
      { address: '192.168.1.5', prefix: 24, device: 'eth0' },
      { address: '192.168.1.20', prefix: 24, device: 'eth0' },
    ],
    ports: ['22/tcp', '53/udp'],
  });
});

test('whatever a host prints can be read and judged', async () => {
  const word = fc.oneof(fc.string(), fc.constantFrom(...UBUNTU.split(/\s+/), '00FF00FF'));
  const key = fc.constantFrom(...new Set(UBUNTU.match(/^\S+/gm)), 'other', 'owner');
  const line = fc.tuple(key, fc.array(word, { maxLength: 11, size: 'max' })).map((words) => words.flat().join(' '));
  const property = fc.property(fc.array(line), (lines) => void findingsOf(subject(...lines)));
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

describe.runIf(os.isLinux)('the checks', () => {
  test('pass an ordinary VM', () => expect(findingsOf(subject())).toEqual([]));

  test.each([
    ['cpu riscv64', 'block', 'CPU is riscv64'],
    ['systemd ', 'block', 'does not run systemd'],
    ['selinux yes', 'warn', 'SELinux'],
    ['controllers cpuset cpu pids', 'block', 'cgroup_enable=memory'],
    ['cgroup 1', 'warn', 'cgroup v1'],
    ['missing vxlan', 'block', 'modules vxlan'],
    ['SwapTotal: 2097152', 'warn', '2.0 GB of swap'],
    ['cpus 1', 'block', 'needs 2'],
    ['MemTotal: 1000000', 'block', 'needs 1700'],
    ['free 2000000 10000000', 'block', '1.9 GB of disk'],
    ['free 30000000 400000000', 'warn', 'evicts'],
    ['time 11100', 'warn', '10 s ahead'],
    ['time -599100', 'block', '600 s behind'],
    ['port udp 00000000:2118', 'block', '8472/udp'],
    ['nameserver 127.0.0.1', 'block', 'no name server'],
    ['nameserver 10.96.0.2', 'block', 'SERVICE_CIDR'],
    ['firewall ufw', 'warn', 'sudo ufw allow from 10.244.0.0/16 && sudo ufw allow 6443/tcp'],
  ])('find “%s”', (line, status, words) => {
    const findings = findingsOf(subject(line));
    expect(findings).toMatchObject([{ status, fix: expect.any(String) }]);
    expect(JSON.stringify(findings)).toContain(words);
  });
});

test('an ordinary VM gets none of the settings for a user namespace, and its pods get the real name servers', () => {
  const { facts } = subject();
  const [dropIn, unit] = kubeletFiles(facts).map(({ contents }) => String(contents));
  expect(JSON.parse(dropIn)).toMatchObject({ resolvConf: '/run/systemd/resolve/resolv.conf' });
  expect(dropIn).not.toMatch(/InUserNamespace|failCgroupV1/);
  expect(unit).toContain('swapoff');
  expect(containerdFiles(facts, 'pause')[0].contents).toContain('disable_apparmor = false');
});

test.runIf(os.hasProcessGroups)('any text stays one word in a script', async () => {
  const unit = fc.constantFrom(...'ab \t\n\'"\\$`!*?;&|<>(){}[]#~=-é'.split(''));
  const words = await fc.sample(fc.string({ unit }), { seed: 1, numRuns: 500 });
  expect(execFileSync('sh', { input: sh`printf '%s\0' ${words}` }).toString()).toBe(`${words.join('\0')}\0`);
});

test.each(['-oProxyCommand=id', 'a@-b', 'ssh://-b', 'a b', 'a;id', '$(id)', 'a\n'])(
  '%j never reaches ssh',
  (address) => {
    expect(() => sshCommand({ address }, {})).toThrow(expect.objectContaining({ code: 'invalid-address' }));
  },
);

test.each([
  ['ssh: Could not resolve hostname jump: Name or service not known', 'host-unreachable', 'The name jump'],
  ['ssh: connect to host one port 22: Operation timed out', 'host-unreachable', 'does not answer'],
  [
    'channel 0: open failed: administratively prohibited: open failed\nConnection closed by UNKNOWN',
    'ssh-failed',
    'jump host',
  ],
  ['Idle sessions are timed out.\nadmin@one: Permission denied (publickey).', 'ssh-denied', 'none of your SSH keys'],
  ['sudo-rs: interactive authentication is required', 'sudo-refused', 'password'],
  ['sh: 1: exec: sudo: not found', 'sudo-refused', 'has no sudo'],
  ['This account is currently not available.', 'ssh-failed', 'not available'],
])('“%s” is explained', (said, code, words) => {
  const failure = loginFailure({ address: 'one', command: 'ssh one' }, said.split('\n'));
  expect(failure).toMatchObject({ code, message: expect.stringContaining(words) });
});

test('of two archives with one name, the later keeps it', () => {
  const older = { names: ['app:1', 'db:1'], archive: '', sha256: 'a' };
  const newer = { names: ['app:1'], archive: '', sha256: 'b' };
  const lacked = (held: string) => lackedImages([older, newer], new Report(held));
  expect(lacked('image app:1 slipway/archive=b\nimage db:1 slipway/archive=a')).toEqual([]);
  expect(lacked('image app:1 slipway/archive=b')).toEqual([older, newer]);
});
