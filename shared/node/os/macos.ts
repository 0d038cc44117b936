import { homedir } from 'node:os';
import { join } from 'node:path';
import type { KeychainTool, OperatingSystem } from './operating-system.ts';
import { posix } from './posix.ts';
import { query } from './query.ts';

/** So that a start time reads the same whoever asks. */
const PLAIN = { PATH: '/usr/bin:/bin:/usr/sbin', LC_ALL: 'C', TZ: 'UTC' };

const keychain: KeychainTool = {
  program: 'security',
  title: 'the macOS keychain',
  variables: ['HOME'],
  isInSession: () => true,
  store: (id, label, key) => ({
    args: ['-i'],
    input: `add-generic-password -s slipway -a ${id} -l "${label.replaceAll(/[^\w :.-]/g, '')}" -w ${key}\n`,
  }),
  lookup: (id) => ({ args: ['find-generic-password', '-s', 'slipway', '-a', id, '-w'] }),
  clear: (id) => ({ args: ['delete-generic-password', '-s', 'slipway', '-a', id] }),
  isAbsent: (exitCode) => exitCode === 44,
};

export const macos: OperatingSystem = {
  ...posix,
  title: 'macOS',
  downloads: { go: 'darwin', node: 'darwin', archive: 'tar.gz' },
  installGoCommand: 'brew install go',
  isLinux: false,
  countsReclaimableMemory: false,
  sharesSshConnections: true,
  hasAppMenu: true,
  stateFolder: () => join(homedir(), 'Library', 'Application Support', 'Slipway'),
  cachesFolder: () => join(homedir(), 'Library', 'Caches'),
  configFolder: (home) => join(home, 'Library', 'Application Support'),
  keychain,
  startMarkOf: async (pid) => (await query('ps', ['-o', 'lstart=', '-p', String(pid)], PLAIN)) || undefined,
  groupListensOn: async (leader, port) =>
    (await query('lsof', ['-t', '-a', `-g${leader}`, `-iTCP:${port}`, '-sTCP:LISTEN'], PLAIN)) !== '',
  highestOpenFd: () => 0,
};
