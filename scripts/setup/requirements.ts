// What Slipway needs from a Linux distribution, and how to tell that it is missing.
import { spawnSync } from 'node:child_process';
import { globSync, realpathSync } from 'node:fs';
import { findStaticBusybox } from '../../electron/engine/components/recipes/busybox.ts';
import { findTool } from '../../shared/node/process/programs.ts';

export type Purpose = 'nodes' | 'window' | 'tests';
export type PackageManager = 'apt-get' | 'dnf' | 'pacman';

export interface Requirement {
  /** The program or library that is missing. */
  name: string;
  purpose: Purpose;
  packages: Record<PackageManager, string>;
}

type Packages = [apt: string, dnf?: string, pacman?: string];

const NODE_PROGRAMS: Record<string, Packages> = {
  runc: ['runc'],
  newuidmap: ['uidmap', 'shadow-utils', 'shadow'],
  slirp4netns: ['slirp4netns'],
  nft: ['nftables'],
  ip: ['iproute2', 'iproute'],
  unshare: ['util-linux'],
  nsenter: ['util-linux'],
  setpriv: ['util-linux'],
  pivot_root: ['util-linux'],
  mount: ['mount', 'util-linux', 'util-linux'],
};

const TEST_PROGRAMS: Record<string, Packages> = {
  'xvfb-run': ['xvfb', 'xorg-x11-server-Xvfb', 'xorg-server-xvfb'],
  xauth: ['xauth', 'xorg-x11-xauth', 'xorg-xauth'],
  'secret-tool': ['libsecret-tools', 'libsecret', 'libsecret'],
  'gnome-keyring-daemon': ['gnome-keyring'],
  'dbus-daemon': ['dbus-daemon', 'dbus-daemon', 'dbus'],
  'dbus-send': ['dbus-bin', 'dbus-tools', 'dbus'],
  script: ['bsdutils', 'util-linux', 'util-linux'],
  skopeo: ['skopeo'],
  zsh: ['zsh'],
  fish: ['fish'],
  ssh: ['openssh-client', 'openssh-clients', 'openssh'],
  mmdebstrap: ['mmdebstrap'],
  ipset: ['ipset'],
};

/** GTK brings every library that Electron links to but these. */
const LIBRARIES: Record<string, Packages> = {
  libnss3: ['libnss3', 'nss', 'nss'],
  libnssutil3: ['libnss3', 'nss', 'nss'],
  libsmime3: ['libnss3', 'nss', 'nss'],
  libnspr4: ['libnspr4', 'nspr', 'nspr'],
  libasound: ['libasound2', 'alsa-lib', 'alsa-lib'],
  libgbm: ['libgbm1', 'mesa-libgbm', 'mesa'],
  libudev: ['libudev1', 'systemd-libs', 'systemd-libs'],
};
const GTK: Packages = ['libgtk-3-0', 'gtk3', 'gtk3'];

export function missingForNodes(): Requirement[] {
  const busybox = findStaticBusybox()
    ? []
    : [requirement('a static busybox', 'nodes', ['busybox-static', 'busybox', 'busybox'])];
  return [...missingPrograms(NODE_PROGRAMS, 'nodes'), ...busybox];
}

export function missingForWindow(electron: string): Requirement[] {
  const linked = spawnSync('ldd', [realpathSync(electron)], { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } });
  return missingLibraries(linked.stdout ?? '');
}

export function missingLibraries(lddOutput: string): Requirement[] {
  const names = new Set(lddOutput.match(/\S+(?= => not found)/g));
  return [...names].map((name) => requirement(name, 'window', LIBRARIES[name.replace(/\.so.*/, '')] ?? GTK));
}

export function missingForTests(): Requirement[] {
  const hasFont = globSync('/usr/share/fonts/**/*.{ttf,otf}').length > 0;
  const font = hasFont
    ? []
    : [requirement('a font', 'tests', ['fonts-dejavu-core', 'dejavu-sans-fonts', 'ttf-dejavu'])];
  return [...missingPrograms(TEST_PROGRAMS, 'tests'), ...font];
}

function missingPrograms(programs: Record<string, Packages>, purpose: Purpose): Requirement[] {
  return Object.entries(programs)
    .filter(([name]) => !findTool(name))
    .map(([name, packages]) => requirement(name, purpose, packages));
}

function requirement(name: string, purpose: Purpose, [apt, dnf = apt, pacman = apt]: Packages): Requirement {
  return { name, purpose, packages: { 'apt-get': apt, dnf, pacman } };
}
