// What this machine must have for a local cluster.
import { statfsSync } from 'node:fs';
import { freemem } from 'node:os';
import type { Answers } from '../../../../shared/common/answers.ts';
import type { CheckResult } from '../../../../shared/common/checks.ts';
import { toFailure } from '../../../../shared/common/errors.ts';
import { isRoot, os } from '../../../../shared/node/os/index.ts';
import { readProc } from '../../../../shared/node/os/proc.ts';
import { bindApiPort } from './host/api-port.ts';
import { hostTool, installCommand, missingTools } from './host/host-tools.ts';
import { GRANT_IDS_COMMAND } from './host/id-maps.ts';
import { TUN_DEVICE, uplinkObstacle } from './host/uplink.ts';
import { runAsNodeRoot } from './host/user-namespace.ts';

type Finding = Omit<CheckResult, 'id' | 'title'>;

const GIB = 1024 ** 3;
const MEMORY_WANTED = 1.5 * GIB;
const TRIAL_LIMIT_MS = 20_000;
const WITHOUT_NODES = { label: 'Create a cluster without nodes', answers: { workers: 0 } };

const CGROUP_ROOT = '/sys/fs/cgroup';
const CGROUP_MAGIC = 0x27_e0_eb;
const CGROUP2_MAGIC = 0x63_67_72_70;
/** Those that the kubelet insists on. */
const V1_CONTROLLERS = ['cpu', 'cpuacct', 'cpuset', 'memory'];

/** The kernel settings by which distributions switch user namespaces off, with the value that does. */
const SWITCHES = [
  { name: 'kernel.apparmor_restrict_unprivileged_userns', off: '1', on: '0' },
  { name: 'kernel.unprivileged_userns_clone', off: '0', on: '1' },
  { name: 'user.max_user_namespaces', off: '0', on: '15000' },
];

function tools(): Finding {
  const missing = missingTools();
  if (missing.length === 0) return { status: 'pass', detail: 'runc, nftables, iproute2 and util-linux are installed.' };
  return {
    status: 'block',
    detail: `Not installed: ${missing.join(', ')}.`,
    fix: 'Install them with your package manager.',
    command: installCommand(missing),
    alternative: WITHOUT_NODES,
  };
}

/** Really makes the namespaces, since no setting tells the whole story. */
async function namespaces(): Promise<Finding> {
  try {
    const trial = [hostTool('unshare'), '--mount', '--net', '--pid', '--fork', '--mount-proc', 'true'];
    await runAsNodeRoot(trial, AbortSignal.timeout(TRIAL_LIMIT_MS));
    const who = isRoot() ? 'an unprivileged id, not as this machine’s root' : 'you, with no extra rights';
    return { status: 'pass', detail: `The node gets namespaces of its own and runs as ${who}.` };
  } catch (error) {
    const { code, message, remedy } = toFailure(error);
    const blocked = { status: 'block', detail: message, fix: remedy, alternative: WITHOUT_NODES } as const;
    if (code === 'no-subordinate-ids') return { ...blocked, command: GRANT_IDS_COMMAND };
    if (code !== 'namespace-failed') return blocked;
    const culprit = SWITCHES.find(({ name, off }) => readProc(`sys/${name.replace('.', '/')}`)?.trim() === off);
    const detail = `This machine does not let you make the node’s namespaces (${message}).`;
    if (!culprit) return { ...blocked, detail, fix: 'Run Slipway outside any container or sandbox that forbids them.' };
    const fix = `The setting ${culprit.name} forbids them. Changing it applies to every program on this machine.`;
    return { ...blocked, detail, fix, command: `sudo sysctl -w ${culprit.name}=${culprit.on}` };
  }
}

function filesystemAt(path: string): number | undefined {
  try {
    return statfsSync(path).type;
  } catch {
    return undefined;
  }
}

/** By filesystem, since the table of mounts also lists those that another mount hides. */
function cgroups(): Finding {
  if (filesystemAt(CGROUP_ROOT) === CGROUP2_MAGIC) return { status: 'pass', detail: 'cgroup v2 is mounted.' };
  const missing = V1_CONTROLLERS.filter((name) => filesystemAt(`${CGROUP_ROOT}/${name}`) !== CGROUP_MAGIC);
  if (missing.length === 0) return { status: 'pass', detail: 'cgroup v1 is mounted.' };
  const what = missing.length === V1_CONTROLLERS.length ? 'No cgroup' : `No cgroup for ${missing.join(', ')}`;
  return {
    status: 'block',
    detail: `${what} is mounted at ${CGROUP_ROOT}, and the kubelet does not start without.`,
    fix: 'Mount one. `ip netns exec` hides them, so enter a network namespace with `nsenter --net` instead.',
    command: `sudo mount -t cgroup2 cgroup2 ${CGROUP_ROOT}`,
    alternative: WITHOUT_NODES,
  };
}

function outbound(): Finding {
  const obstacle = uplinkObstacle();
  const effect = 'so pods will reach only each other and the node can pull no images';
  if (obstacle === 'no-slirp4netns') {
    const command = installCommand(['slirp4netns']);
    return { status: 'warn', detail: `slirp4netns is not installed, ${effect}.`, fix: 'Install it.', command };
  }
  if (obstacle === 'no-tun') {
    const command = `sudo modprobe tun; sudo chmod 666 ${TUN_DEVICE}`;
    return {
      status: 'warn',
      detail: `You cannot open ${TUN_DEVICE}, ${effect}.`,
      fix: 'Give it its usual permissions.',
      command,
    };
  }
  if (
    /^(\w+:\/\/)?([^@/]*@)?(localhost|127\.|\[::1\])/.test(process.env.HTTPS_PROXY || process.env.https_proxy || '')
  ) {
    const detail = 'HTTPS_PROXY is on this machine’s loopback, which the node cannot reach, so image pulls will fail.';
    return {
      status: 'warn',
      detail,
      fix: 'Name the proxy by another address, or add images with `slipway cluster load`.',
    };
  }
  return {
    status: 'pass',
    detail: 'Pods reach the network through slirp4netns. This machine’s loopback stays closed to them.',
  };
}

function memory(): Finding {
  const detail = `${(freemem() / GIB).toFixed(1)} GB available.`;
  if (freemem() >= MEMORY_WANTED || !os.countsReclaimableMemory) return { status: 'pass', detail };
  return {
    status: 'warn',
    detail: `${detail} Creating a cluster takes about 1.5 GB.`,
    fix: 'Close some programs, or stop another cluster.',
  };
}

async function port(number: number): Promise<Finding> {
  try {
    (await bindApiPort(number)).close();
    return { status: 'pass', detail: `Port ${number} is free.` };
  } catch (error) {
    return {
      status: 'block',
      detail: toFailure(error).message,
      fix: 'Stop that program, or choose another port.',
      field: 'variables.API_PORT',
    };
  }
}

async function nodeChecks(): Promise<CheckResult[]> {
  if (!os.isLinux) {
    const detail = 'A node is made of Linux namespaces, and this is not Linux.';
    const fix = 'Run Slipway on Linux, or go without nodes.';
    return [{ id: 'linux', title: 'Linux', status: 'block', detail, fix, alternative: WITHOUT_NODES }];
  }
  const installed = { id: 'tools', title: 'System packages', ...tools() };
  if (installed.status === 'block') return [installed];
  return [
    installed,
    { id: 'namespaces', title: 'User namespaces', ...(await namespaces()) },
    { id: 'cgroups', title: 'Control groups', ...cgroups() },
    { id: 'outbound', title: 'Outbound network', ...outbound() },
  ];
}

export async function localChecks({ workers, variables }: Answers): Promise<CheckResult[]> {
  return [
    ...(workers > 0 ? await nodeChecks() : []),
    { id: 'memory', title: 'Memory', ...memory() },
    ...(variables.API_PORT
      ? [{ id: 'port', title: 'API server port', ...(await port(Number(variables.API_PORT))) }]
      : []),
  ];
}
