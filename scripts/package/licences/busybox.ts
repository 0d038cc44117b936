import { existsSync } from 'node:fs';
import { SlipwayError } from '../../../shared/common/errors.ts';
import { joinFiles, type Licences } from './text.ts';

/** Where Debian, Fedora and Arch keep these licences. Debian's notice only points to the licence. */
const PLACES = {
  'BusyBox (GPL-2.0-only)': [
    '/usr/share/doc/busybox-static/copyright',
    '/usr/share/common-licenses/GPL-2',
    '/usr/share/licenses/busybox/LICENSE',
    '/usr/share/licenses/spdx/GPL-2.0-only.txt',
  ],
  "glibc, which Debian's BusyBox is linked with (LGPL-2.1-or-later)": [
    '/usr/share/doc/libc6/copyright',
    '/usr/share/common-licenses/LGPL-2.1',
  ],
};

/** The images' BusyBox is this machine's own, and so is its licence. */
export async function busyboxLicences(): Promise<Licences> {
  const licences: Licences = new Map();
  for (const [title, places] of Object.entries(PLACES)) {
    const text = await joinFiles(places.filter((path) => existsSync(path)));
    if (text) licences.set(title, text);
  }
  if (licences.size > 0) return licences;
  throw new SlipwayError('licence-missing', "This machine has no copy of BusyBox's licence for the package.", {
    remedy: 'Put one in /usr/share/licenses/busybox/LICENSE.',
  });
}
