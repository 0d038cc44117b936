import { homedir } from 'node:os';
import { join } from 'node:path';
import type { OperatingSystem } from './operating-system.ts';
import { query } from './query.ts';

const localData = (): string => process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');

const powerShell = (script: string): Promise<string> =>
  query('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', script]);

export const windows: OperatingSystem = {
  title: 'Windows',
  downloads: { go: 'windows', node: 'win', archive: 'zip' },
  installGoCommand: 'winget install GoLang.Go',
  isLinux: false,
  countsReclaimableMemory: false,
  sharesSshConnections: false,
  hasAppMenu: false,
  stateFolder: () => join(localData(), 'Slipway'),
  cachesFolder: localData,
  configFolder: localData,
  executableName: (name) => `${name}.exe`,
  printCommand: 'type',
  keychain: undefined,
  hasProcessGroups: false,
  // Node puts a child that is not detached in a job object, which Windows ends with us.
  tethered: (program, args) => [program, ...args],
  startMarkOf: async (pid) => (await powerShell(`(Get-Process -Id ${pid}).StartTime.ToFileTimeUtc()`)) || undefined,
  async groupListensOn(leader, port) {
    const owners = await powerShell(`(Get-NetTCPConnection -State Listen -LocalPort ${port}).OwningProcess`);
    return owners.split(/\s+/).includes(String(leader));
  },
  highestOpenFd: () => 0,
};
