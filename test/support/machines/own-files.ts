// What makes one machine differ from another.
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MACHINE_USER } from '../../../scripts/setup/machine-root.ts';
import { output } from './shell.ts';

export interface CloudInit {
  userData: string;
  /** Beside the instance id and the host name. */
  metaData?: object;
}

/** What a cloud's image has beyond bare Debian. It configures cloud-init itself. */
export interface MachineImage {
  /** A folder that every user may read, which becomes /opt/slipway. */
  programs: string;
  /** By their paths on the machine. One that starts with `#!` is a program. */
  files: Record<string, string>;
  /** Their targets, by their paths. */
  links: Record<string, string>;
}

interface Identity {
  name: string;
  ip: string;
  gateway: string;
  authorizedKey: string;
  cloudInit?: CloudInit;
  image?: MachineImage;
}

/** Returns the public key. */
export async function makeKey(path: string) {
  await output('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', path);
  return readFileSync(`${path}.pub`, 'utf8').trim();
}

/** Only `datasource` is tried, since the others would ask a metadata address. */
export function cloudInitSettings(datasource: string, more: object = {}) {
  const settings = {
    datasource_list: [datasource],
    network: { config: 'disabled' },
    locale: false,
    ssh_deletekeys: false,
    ssh_genkeytypes: ['ed25519'],
    ...more,
  };
  return {
    'etc/cloud/cloud.cfg.d/99-machine.cfg': JSON.stringify(settings),
    'etc/cloud/ds-identify.cfg': `datasource: ${datasource}`,
  };
}

function seedFiles(name: string, { userData, metaData }: CloudInit) {
  const names = { 'instance-id': name, 'local-hostname': name, local_hostname: name, hostname: name };
  return {
    ...cloudInitSettings('NoCloud'),
    'var/lib/cloud/seed/nocloud/meta-data': JSON.stringify({ ...names, ...metaData }),
    'var/lib/cloud/seed/nocloud/user-data': userData,
  };
}

/** Writes them under `folder` by their paths on the machine, and returns its public host key. */
export function writeOwnFiles(folder: string, { name, ip, gateway, authorizedKey, cloudInit, image }: Identity) {
  const files = {
    'etc/hostname': name,
    'etc/hosts': `127.0.0.1 localhost\n127.0.1.1 ${name}`,
    'etc/machine-id': randomBytes(16).toString('hex'),
    'etc/resolv.conf': `nameserver ${gateway}`,
    'etc/systemd/network/eth0.network': `[Match]\nName=eth0\n[Network]\nAddress=${ip}/24\nGateway=${gateway}\nLinkLocalAddressing=no`,
    // A node's shutdown waits this long for containers that ignore SIGTERM, and again for their shims.
    'etc/systemd/system.conf.d/quick.conf': '[Manager]\nDefaultTimeoutStopSec=10s',
    // A machine has this computer's disk, of which kubelet would otherwise want 15% free, however large it is.
    'etc/default/kubelet':
      'KUBELET_EXTRA_ARGS=--eviction-hard=nodefs.available<1Gi,imagefs.available<1Gi --image-gc-high-threshold=100',
    'etc/ssh/sshd_config.d/host-key.conf': 'HostKey /etc/ssh/ssh_host_ed25519_key',
    'root/.ssh/authorized_keys': authorizedKey,
    [`home/${MACHINE_USER}/.ssh/authorized_keys`]: authorizedKey,
    ...(image?.files ?? (cloudInit ? seedFiles(name, cloudInit) : { 'etc/cloud/cloud-init.disabled': '' })),
  };
  const place = (path: string) => (mkdirSync(dirname(join(folder, path)), { recursive: true }), join(folder, path));
  for (const [path, text] of Object.entries(files))
    writeFileSync(place(path), `${text}\n`, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  for (const [path, target] of Object.entries(image?.links ?? {})) symlinkSync(target, place(path));
  return makeKey(join(folder, 'etc/ssh/ssh_host_ed25519_key'));
}
