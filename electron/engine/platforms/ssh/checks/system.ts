// The checks of one host by itself.
import semver from 'semver';
import { type Finding, pass } from '../../../../../shared/common/checks.ts';
import { nodeProblem } from '../../../components/node-payload.ts';
import { claimant } from '../host/traces.ts';
import { API_PORT } from '../questions.ts';
import { blocks, isControlPlane, merged, type Subject, warns } from './subject.ts';

const MIB = 2 ** 20;
const GIB = 2 ** 30;
const OLDEST_SYSTEMD = 240;
const OLDEST_KERNEL = '5.4.0';
const CONTROLLERS = ['cpu', 'cpuset', 'memory', 'pids'];
/** A control plane's are kubeadm's own limits. */
const NEEDS = { 'control-plane': { cpus: 2, memory: 1700 * MIB }, worker: { cpus: 1, memory: 700 * MIB } };
const DISK = { needed: 3 * GIB, wanted: 10 * GIB };
/** kubelet evicts pods below this. */
const LEAST_FREE_SHARE = 0.15;
/** Certificates are valid from five minutes before they are made. */
const CLOCK = { wantedMs: 2000, neededMs: 120_000 };

export const POD_NETWORK_PORT = '8472/udp';
const NODE_PORTS = ['10248/tcp', '10249/tcp', '10250/tcp', '10256/tcp', POD_NETWORK_PORT];
const CONTROL_PLANE_PORTS = [API_PORT, 2379, 2380, 2381, 10_257, 10_259].map((port) => `${port}/tcp`);

const size = (bytes: number): string => `${(bytes / GIB).toFixed(1)} GB`;

export function checkSystem({ title, facts }: Subject): Finding {
  const { os, cpu, systemd = 0, enforcesSelinux } = facts;
  const reinstall = 'Use a host with a current Debian or Ubuntu.';
  if (os.kernel !== 'Linux') return blocks(`${title} runs ${os.kernel}, not Linux.`, reinstall);
  const unfit = nodeProblem({ cpu });
  const isDebian = [os.id, ...os.like].some((id) => id === 'debian' || id === 'ubuntu');
  return merged(
    `${os.title} on ${cpu}.`,
    unfit && blocks(`${title}: ${unfit.message}`, unfit.remedy),
    systemd < OLDEST_SYSTEMD && blocks(`${title} does not run systemd ${OLDEST_SYSTEMD} or later.`, reinstall),
    !isDebian &&
      warns(
        `${title} runs ${os.title}, and Slipway is made for Debian and Ubuntu.`,
        `It may work. If not: ${reinstall}`,
      ),
    enforcesSelinux &&
      warns(
        `${title} enforces SELinux, for which Slipway installs no policy.`,
        'Set SELINUX=permissive in /etc/selinux/config, and reboot.',
      ),
  );
}

export function checkKernel({ title, facts, isOurs }: Subject, kubernetesVersion: string): Finding {
  const { os, cgroupVersion, cgroupControllers, missingModules, inUserNamespace, swapBytes } = facts;
  const lacked = CONTROLLERS.filter((name) => !cgroupControllers.includes(name));
  const isBefore = (version: string, bound: string): boolean => semver.lt(semver.coerce(version) ?? bound, bound);
  return merged(
    `Linux ${os.release}, with cgroup v${cgroupVersion}${inUserNamespace ? ', in a user namespace' : ''}.`,
    lacked.length > 0 &&
      blocks(
        `${title} lacks the cgroup controllers ${lacked.join(', ')}.`,
        inUserNamespace
          ? 'Delegate them to its container.'
          : `Add ${lacked.map((name) => `cgroup_enable=${name}`).join(' ')} to the kernel’s command line, and reboot.`,
      ),
    missingModules.length > 0 &&
      blocks(
        `${title} lacks the kernel modules ${missingModules.join(', ')}.`,
        inUserNamespace
          ? 'Load them on the machine that runs its container.'
          : 'Install kmod and the running kernel’s modules. If the kernel was upgraded, reboot.',
      ),
    isBefore(os.release, OLDEST_KERNEL) &&
      warns(
        `${title} runs Linux ${os.release}, which is older than Kubernetes expects.`,
        'Upgrade it to 5.4 or later.',
      ),
    cgroupVersion === 1 &&
      !isBefore(kubernetesVersion, '1.35.0') &&
      warns(
        `${title} uses cgroup v1, which Kubernetes is giving up. Slipway tells kubelet to accept it.`,
        'To change to v2, boot with systemd.unified_cgroup_hierarchy=1.',
      ),
    swapBytes > 0 &&
      !inUserNamespace &&
      !isOurs &&
      warns(`${title} has ${size(swapBytes)} of swap.`, 'Slipway turns it off while the host is in the cluster.'),
  );
}

export function checkResources({ title, facts, placed, isOurs }: Subject): Finding {
  const { cpus, memoryBytes, freeBytes, freeShare } = facts;
  const needs = NEEDS[placed.role];
  const role = placed.role.replace('-', ' ');
  const free = 'Free some space in /var/lib and /opt, or enlarge the disk.';
  const hasFree = `${title} has ${size(freeBytes)} of disk free`;
  return merged(
    `${cpus} CPU${cpus === 1 ? '' : 's'}, ${size(memoryBytes)} of memory, and ${size(freeBytes)} of disk free.`,
    cpus < needs.cpus && blocks(`${title} has ${cpus} CPU, and a ${role} needs ${needs.cpus}.`, 'Give it more CPUs.'),
    memoryBytes < needs.memory &&
      blocks(
        `${title} has ${Math.floor(memoryBytes / MIB)} MB of memory, and a ${role} needs ${needs.memory / MIB}.`,
        'Give it more memory.',
      ),
    freeBytes < DISK.needed && !isOurs && blocks(`${hasFree}, and a node needs ${size(DISK.needed)}.`, free),
    freeShare < LEAST_FREE_SHARE
      ? warns(`${hasFree}, which is under the ${LEAST_FREE_SHARE * 100}% at which kubelet evicts pods.`, free)
      : freeBytes < DISK.wanted && warns(`${hasFree}, which leaves little for images and volumes.`, free),
  );
}

export function checkClock({ title, facts: { clockAheadMs } }: Subject): Finding {
  const off = Math.abs(clockAheadMs);
  if (off <= CLOCK.wantedMs) return pass('It agrees with this computer’s.');
  return (off > CLOCK.neededMs ? blocks : warns)(
    `The clock of ${title} is ${Math.round(off / 1000)} s ${clockAheadMs > 0 ? 'ahead of' : 'behind'} this computer’s.`,
    'Certificates and tokens need the clocks to agree. Turn on time synchronisation wherever the time is wrong.',
    { command: 'sudo timedatectl set-ntp true' },
  );
}

export function checkVacancy({ title, facts, isOurs }: Subject): Finding {
  if (isOurs) return pass('This cluster has it already.');
  const occupant = facts.owner === undefined ? facts.occupant : claimant(facts.owner);
  return occupant
    ? blocks(`${title} has ${occupant.what}.`, occupant.fix)
    : pass('It is in no cluster, and has no container runtime.');
}

export function checkPorts(subject: Subject): Finding {
  const needed = [...(isControlPlane(subject) ? CONTROL_PLANE_PORTS : []), ...NODE_PORTS];
  const taken = needed.filter((port) => subject.facts.ports.includes(port));
  if (subject.isOurs || taken.length === 0) return pass('Nothing else listens on those of Kubernetes.');
  return blocks(
    `Something on ${subject.title} listens on ${taken.join(', ')}.`,
    'Find it there, and stop it for good.',
    {
      command: 'sudo ss -tulpn',
    },
  );
}
