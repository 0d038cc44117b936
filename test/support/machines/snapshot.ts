// All that an installer could leave on a machine, as lines, so that two moments can be compared.
import type { Machine } from './machine.ts';

/** What Debian changes by itself while it runs. */
const RESTLESS = [
  '/var/log/journal',
  '/var/log/lastlog',
  '/var/log/wtmp',
  '/var/log/btmp',
  '/var/lib/systemd',
  '/var/lib/sudo',
  '/home/*/.sudo_as_admin_successful',
  '/var/cache/ldconfig',
  '*/tmp/systemd-private-*',
  '/run/systemd',
  '/run/log',
  '/run/credentials',
  '/run/mount',
  '/run/sudo',
  '/run/utmp',
  '/run/motd.dynamic',
  '/run/*.pid',
];

const prune = `\\( ${RESTLESS.map((path) => `-path '${path}'`).join(' -o ')} \\) -prune`;

const ON_MACHINE = {
  file: `find / /run -xdev ${prune} -o -type f -printf '%p %m %U:%G %s bytes\\n' -o -printf '%p %y %m %U:%G %l\\n'`,
  content: `find /etc /home /root ${prune} -o -type f -exec md5sum {} +`,
  unit: `systemctl list-units --plain --no-legend --type=service,socket,timer,scope --state=running,listening,waiting,activating,failed |
    awk '{ print $1, $3 }'`,
  process: `ps -eo ppid=,comm= | awk '$1 == 1 && $2 != "sshd" { print $2 }'`,
  mount: 'findmnt --raw --noheadings --output TARGET,FSTYPE',
  interface: "ip -brief link | awk -F '[@ ]' '{ print $1 }'",
  address: "ip -oneline address | awk '{ print $2, $4 }'",
  route: 'ip route show table all; ip rule',
  sysctl: "sysctl --all --pattern '^net.(bridge|ipv[46].(ip_forward|conf.all))' 2>/dev/null",
};

/** Read with this computer's programs, which a bare machine lacks. */
const IN_NETWORK = {
  firewall: ['nft', '--stateless', 'list', 'ruleset'],
  ipset: ['ipset', 'list', '-name'],
};

export async function snapshot(machine: Machine) {
  const lines = new Set<string>();
  const add = (kind: string, text: string) => {
    for (const line of text.match(/\S.*\S/g) ?? []) lines.add(`${kind} ${line}`);
  };
  // sshd answers before the rest of the boot has ended.
  await machine.attempt('timeout 60 systemctl is-system-running --wait');
  for (const [kind, script] of Object.entries(ON_MACHINE)) add(kind, await machine.run(script));
  for (const [kind, command] of Object.entries(IN_NETWORK)) add(kind, await machine.inNetwork(...command));
  return lines;
}

/** Lines such as `+ file /opt/x 644 0:0 12 bytes` and `- unit ssh.service active`. None if it is as it was. */
export async function changesSince(before: Set<string>, machine: Machine) {
  const now = await snapshot(machine);
  const gone = [...before.difference(now)].map((line) => `- ${line}`);
  return [...gone, ...[...now.difference(before)].map((line) => `+ ${line}`)];
}
