// What makes one machine differ from another.
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MACHINE_USER } from '../../../scripts/setup/machine-root.ts';
import { output } from './shell.ts';

export interface CloudInit {
  userData: string;
  /** Beside the instance id and the host name. */
  metaData?: object;
}

interface Identity {
  name: string;
  ip: string;
  gateway: string;
  authorizedKey: string;
  cloudInit?: CloudInit;
}

/** Returns the public key. */
export async function makeKey(path: string) {
  await output('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', path);
  return readFileSync(`${path}.pub`, 'utf8').trim();
}

function cloudInitFiles(name: string, { userData, metaData }: CloudInit) {
  const settings = {
    // Any other datasource would ask a metadata address.
    datasource_list: ['NoCloud'],
    network: { config: 'disabled' },
    locale: false,
    ssh_deletekeys: false,
    ssh_genkeytypes: ['ed25519'],
  };
  const names = { 'instance-id': name, 'local-hostname': name, local_hostname: name, hostname: name };
  return {
    'etc/cloud/cloud.cfg.d/99-machine.cfg': JSON.stringify(settings),
    'etc/cloud/ds-identify.cfg': 'datasource: NoCloud',
    'var/lib/cloud/seed/nocloud/meta-data': JSON.stringify({ ...names, ...metaData }),
    'var/lib/cloud/seed/nocloud/user-data': userData,
  };
}

/** Writes them under `folder` by their paths on the machine, and returns its public host key. */
export function writeOwnFiles(folder: string, { name, ip, gateway, authorizedKey, cloudInit }: Identity) {
  const files = {
    'etc/hostname': name,
    'etc/hosts': `127.0.0.1 localhost\n127.0.1.1 ${name}`,
    'etc/machine-id': randomBytes(16).toString('hex'),
    'etc/resolv.conf': `nameserver ${gateway}`,
    'etc/systemd/network/eth0.network': `[Match]\nName=eth0\n[Network]\nAddress=${ip}/24\nGateway=${gateway}\nLinkLocalAddressing=no`,
    // A node's shutdown waits this long for containers that ignore SIGTERM, and again for their shims.
    'etc/systemd/system.conf.d/quick.conf': '[Manager]\nDefaultTimeoutStopSec=10s',
    'etc/ssh/sshd_config.d/host-key.conf': 'HostKey /etc/ssh/ssh_host_ed25519_key',
    'root/.ssh/authorized_keys': authorizedKey,
    [`home/${MACHINE_USER}/.ssh/authorized_keys`]: authorizedKey,
    ...(cloudInit ? cloudInitFiles(name, cloudInit) : { 'etc/cloud/cloud-init.disabled': '' }),
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), `${text}\n`);
  }
  return makeKey(join(folder, 'etc/ssh/ssh_host_ed25519_key'));
}
