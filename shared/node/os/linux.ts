import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { KeychainTool, OperatingSystem } from './operating-system.ts';
import { posix } from './posix.ts';
import { groupListensOn, listProc, startMarkOf } from './proc.ts';

const attributes = (id: string): string[] => ['service', 'slipway', 'account', id];

const keychain: KeychainTool = {
  program: 'secret-tool',
  comesWith: 'libsecret',
  title: "this desktop's keyring",
  variables: ['HOME', 'DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR'],
  isInSession() {
    const { DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR } = process.env;
    return Boolean(DBUS_SESSION_BUS_ADDRESS || (XDG_RUNTIME_DIR && existsSync(join(XDG_RUNTIME_DIR, 'bus'))));
  },
  store: (id, label, key) => ({ args: ['store', `--label=${label}`, ...attributes(id)], input: key }),
  lookup: (id) => ({ args: ['lookup', ...attributes(id)] }),
  clear: (id) => ({ args: ['clear', ...attributes(id)] }),
  isAbsent: (exitCode, output) => exitCode === 1 && !output.some((line) => line.startsWith('secret-tool:')),
};

export const linux: OperatingSystem = {
  ...posix,
  title: 'Linux',
  downloads: { go: 'linux', node: 'linux', archive: 'tar.gz' },
  installGoCommand: 'sudo snap install go --classic',
  isLinux: true,
  countsReclaimableMemory: true,
  sharesSshConnections: true,
  hasAppMenu: false,
  stateFolder: () => join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'slipway'),
  cachesFolder: () => process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  configFolder: (home) => join(home, '.config'),
  keychain,
  startMarkOf: async (pid) => startMarkOf(pid),
  groupListensOn: async (leader, port) => groupListensOn(leader, port),
  highestOpenFd: () => Math.max(0, ...listProc('self/fd').map(Number)),
};
