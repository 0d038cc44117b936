// The few files of Ubuntu's that charms count on in their own container.
import type { LayerEntry } from '../install/oci-archive.ts';

export const STOCK_CAS = '/usr/share/ca-certificates/stock.crt';
const ADDED_CAS = '/usr/local/share/ca-certificates';
const CA_BUNDLE = '/etc/ssl/certs/ca-certificates.crt';

const PROFILE = 'for snippet in /etc/profile.d/*.sh; do [ ! -r "$snippet" ] || . "$snippet"; done\n';

/** Stands in for Ubuntu's script. It always rebuilds the whole bundle, so it needs no flags. */
const UPDATE_CA_CERTIFICATES = `#!/bin/sh
set -e
find -L ${STOCK_CAS} ${ADDED_CAS} -type f -name '*.crt' -exec awk 1 {} + >${CA_BUNDLE}.new
mv -f ${CA_BUNDLE}.new ${CA_BUNDLE}
`;

/** A charm whose `charm-user` is not root runs as uid 170 or 171. */
const USERS = `root:x:0:0:root:/root:/bin/sh
juju:x:170:170::/var/lib/juju:/bin/sh
sjuju:x:171:171::/var/lib/juju:/bin/sh
nobody:x:65534:65534:nobody:/:/bin/false
`;
const GROUPS = 'root:x:0:\njuju:x:170:\nsjuju:x:171:\nnogroup:x:65534:\n';

export const SYSTEM_EXTRAS: readonly LayerEntry[] = [
  { type: 'file', path: 'etc/profile', contents: PROFILE },
  { type: 'file', path: 'etc/passwd', contents: USERS },
  { type: 'file', path: 'etc/group', contents: GROUPS },
  { type: 'folder', path: 'var/log' },
  { type: 'folder', path: 'var/tmp', mode: 0o1777 },
  { type: 'folder', path: ADDED_CAS.slice(1) },
  { type: 'link', path: CA_BUNDLE.slice(1), target: STOCK_CAS },
  { type: 'link', path: 'usr/local/ssl/cert.pem', target: CA_BUNDLE },
  { type: 'file', path: 'usr/sbin/update-ca-certificates', mode: 0o755, contents: UPDATE_CA_CERTIFICATES },
];
