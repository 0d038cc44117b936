// What a host is, found out in one round trip that changes nothing.
import { NEEDED_MODULES } from './kernel.ts';
import { type HostNetwork, READ_NETWORK, readNetwork } from './network-tables.ts';
import { RECORD_FUNCTIONS } from './record.ts';
import { Report, script, sh } from './script.ts';
import type { SshHost } from './ssh-host.ts';
import { FIND_OTHERS, type Occupant, occupantIn } from './traces.ts';

/** What a node's configuration depends on. */
export interface HostKind {
  cgroupVersion: 1 | 2;
  /** As in LXC and Incus, where the kernel's own settings cannot be changed. */
  inUserNamespace: boolean;
  /** The resolver file that pods can use, unlike one that names systemd-resolved's address on loopback. */
  resolvConf: string;
  hasNetworkManager: boolean;
}

export interface HostFacts extends HostKind, HostNetwork {
  hostname: string;
  machineId: string;
  /** Differs between any two running systems, also between containers on one kernel. */
  instance: string;
  /** `id` and `like` are os-release's ID and ID_LIKE. */
  os: { kernel: string; release: string; id: string; like: string[]; title: string };
  /** As Go names it, or as `uname -m` does if Kubernetes has no programs for it. */
  cpu: string;
  cpus: number;
  memoryBytes: number;
  /** The least that is free where the programs and the images go. */
  freeBytes: number;
  /** The same, as a share of the disk's size. */
  freeShare: number;
  swapBytes: number;
  /** Its version, if it is the init system. */
  systemd: number | undefined;
  cgroupControllers: string[];
  /** Neither in the kernel nor installed. */
  missingModules: string[];
  /** Those of `resolvConf`. */
  nameservers: string[];
  /** How far its clock is ahead of this computer's, at least. */
  clockAheadMs: number;
  firewall: 'ufw' | 'firewalld' | 'nftables' | 'iptables' | undefined;
  enforcesSelinux: boolean;
  /** The cluster that has claimed it. */
  owner: string | undefined;
  /** Another cluster or container runtime, on a host that no cluster has claimed. */
  occupant: Occupant | undefined;
}

export const READ_KIND = sh`
[ -e /sys/fs/cgroup/cgroup.controllers ] && echo cgroup 2 || echo cgroup 1
[ ! -e /proc/self/uid_map ] || grep -q ' 0 *0 4294967295$' /proc/self/uid_map || echo userns yes
[ ! -d /etc/NetworkManager/conf.d ] || echo networkmanager yes
resolv=/etc/resolv.conf
if [ -e /run/systemd/resolve/resolv.conf ] && grep -qs '^nameserver[[:space:]]*127\.0\.0\.5[34]' $resolv; then
  resolv=/run/systemd/resolve/resolv.conf
fi
[ ! -e $resolv ] || { echo "resolv $resolv"; awk '$1 == "nameserver" { print $1, $2 }' $resolv; }`;

export function readKind(report: Report): HostKind {
  return {
    cgroupVersion: report.one('cgroup') === '2' ? 2 : 1,
    inUserNamespace: report.one('userns') !== undefined,
    resolvConf: report.one('resolv') ?? '',
    hasNetworkManager: report.one('networkmanager') !== undefined,
  };
}

/** A kernel without modules lists neither, and then nothing can be said to be missing. */
const READ_MODULES = sh`
lists=/lib/modules/$(uname -r)
[ ! -e "$lists/modules.dep" ] || for module in ${NEEDED_MODULES}; do
  [ -d "/sys/module/$module" ] || grep -qs "/$module\.ko" "$lists/modules.dep" "$lists/modules.builtin" || echo "missing $module"
done
if ! command -v modprobe >/dev/null || [ ! -e "$lists/modules.dep" ]; then
  grep -qw overlay /proc/filesystems || echo missing overlay
  [ -e /proc/sys/net/netfilter/nf_conntrack_max ] || echo missing nf_conntrack
fi`;

/** Every part is optional: what a host lacks is for the checks to say. */
const INSPECT = script(
  sh`
set +e
echo "kernel $(uname -s)"; echo "release $(uname -r)"; echo "cpu $(uname -m)"; echo "hostname $(uname -n)"
[ "$(uname -s)" = Linux ] || exit 0
(. /etc/os-release; echo "os \${ID-}"; echo "like \${ID_LIKE-}"; echo "title \${PRETTY_NAME-}")
echo "machine $(cat /etc/machine-id 2>/dev/null)"
echo "instance $(cat /proc/sys/kernel/random/boot_id) $(readlink /proc/self/ns/pid)"
echo "cpus $(nproc)"
awk '/^(MemTotal|SwapTotal):/ { print $1, $2 }' /proc/meminfo
for folder in /opt /var/lib /var/lib/containerd/; do
  [ ! -d $folder ] || df -Pk $folder | awk 'NR == 2 { print "free", $4, $2 }'
done
[ ! -d /run/systemd/system ] || systemctl --version | head -n 1
if [ -e /sys/fs/cgroup/cgroup.controllers ]; then echo "controllers $(cat /sys/fs/cgroup/cgroup.controllers)"
else awk '$4 == 1 { print "controllers", $1 }' /proc/cgroups; fi
! grep -qs 1 /sys/fs/selinux/enforce || echo selinux yes
if ufw status 2>/dev/null | grep -q 'Status: active'; then echo firewall ufw
elif systemctl -q is-active firewalld 2>/dev/null; then echo firewall firewalld
elif iptables -S 2>/dev/null | grep -qE '^-P (INPUT|FORWARD) DROP|^-A (INPUT|FORWARD) -j (DROP|REJECT)'; then echo firewall iptables
elif nft list chains 2>/dev/null | grep -qE 'hook (input|forward) .*policy drop'; then echo firewall nftables; fi`,
  READ_KIND,
  READ_MODULES,
  READ_NETWORK,
  RECORD_FUNCTIONS,
  FIND_OTHERS,
  sh`if [ -e "$record" ]; then echo "owner $(recorded owner)"; else others; fi`,
  sh`echo "time $(date +%s%3N)"`,
);

const GO_CPUS: Record<string, string> = { x86_64: 'amd64', aarch64: 'arm64' };
const FIREWALLS = ['ufw', 'firewalld', 'nftables', 'iptables'] as const;

/** `sentAt` and `answeredAt` are this computer's times, between which the host read its clock. */
export function readFacts(report: Report, sentAt: number, answeredAt: number): HostFacts {
  const text = (key: string): string => report.one(key) ?? '';
  const number = (key: string): number => Number.parseInt(text(key), 10) || 0;
  const disks = report.rows('free').map((row) => row.map(Number));
  const time = number('time');
  return {
    ...readKind(report),
    ...readNetwork(report),
    hostname: text('hostname'),
    machineId: text('machine'),
    instance: text('instance'),
    os: {
      kernel: text('kernel'),
      release: text('release'),
      id: text('os'),
      like: report.rows('like').flat(),
      title: report.one('title') ?? text('kernel'),
    },
    cpu: Object.hasOwn(GO_CPUS, text('cpu')) ? (GO_CPUS[text('cpu')] ?? '') : text('cpu'),
    cpus: number('cpus'),
    memoryBytes: number('MemTotal:') * 1024,
    freeBytes: Math.min(...disks.map(([free = 0]) => free)) * 1024,
    freeShare: Math.min(...disks.map(([free = 0, size = 1]) => free / size)),
    swapBytes: number('SwapTotal:') * 1024,
    systemd: number('systemd') || undefined,
    cgroupControllers: report.rows('controllers').flat(),
    missingModules: [...new Set(report.all('missing'))],
    nameservers: report.all('nameserver'),
    clockAheadMs: time - Math.min(Math.max(time, sentAt), answeredAt),
    firewall: FIREWALLS.find((name) => name === text('firewall')),
    enforcesSelinux: text('selinux') !== '',
    owner: report.one('owner'),
    occupant: occupantIn(report),
  };
}

export async function inspectHost(host: SshHost, { signal }: { signal: AbortSignal }): Promise<HostFacts> {
  const sentAt = Date.now();
  const output = await host.run(INSPECT, { signal, what: 'look at the system' });
  return readFacts(new Report(output), sentAt, Date.now());
}
