// The few files of Ubuntu's that charms count on in their own container.
import type { LayerEntry } from '../install/oci-archive.ts';

export const STOCK_AUTHORITIES = '/usr/share/ca-certificates/stock.crt';
const ADDED_AUTHORITIES = '/usr/local/share/ca-certificates';
const AUTHORITIES = '/etc/ssl/certs/ca-certificates.crt';

const PROFILE = 'for snippet in /etc/profile.d/*.sh; do [ ! -r "$snippet" ] || . "$snippet"; done\n';

/** It always starts afresh, so it needs no flags. */
const UPDATE_AUTHORITIES = `#!/bin/sh
set -e
find -L ${STOCK_AUTHORITIES} ${ADDED_AUTHORITIES} -type f -name '*.crt' -exec awk 1 {} + >${AUTHORITIES}.new
mv -f ${AUTHORITIES}.new ${AUTHORITIES}
`;

/** 170 and 171 are whom a charm runs as when its `charm-user` is not root. */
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
  { type: 'folder', path: ADDED_AUTHORITIES.slice(1) },
  { type: 'link', path: AUTHORITIES.slice(1), target: STOCK_AUTHORITIES },
  { type: 'link', path: 'usr/local/ssl/cert.pem', target: AUTHORITIES },
  { type: 'file', path: 'usr/sbin/update-ca-certificates', mode: 0o755, contents: UPDATE_AUTHORITIES },
];
