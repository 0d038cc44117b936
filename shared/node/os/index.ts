// The only way in which the engine learns what it runs on. A test keeps `process.platform` and its like in this folder.
import { linux } from './linux.ts';
import { macos } from './macos.ts';
import type { OperatingSystem } from './operating-system.ts';
import { windows } from './windows.ts';

const SYSTEMS: Partial<Record<NodeJS.Platform, OperatingSystem>> = { linux, darwin: macos, win32: windows };

export const os = SYSTEMS[process.platform] ?? linux;

const { arch } = process;

/** This machine's CPU, in each one's words. Kubernetes and OCI images use Go's; conda and Python's wheels use GNU's. */
export const CPU = {
  node: arch,
  go: arch === 'x64' ? 'amd64' : arch,
  debian: arch === 'x64' ? 'amd64' : arch === 'ppc64' ? 'ppc64el' : arch,
  gnu: arch === 'arm64' ? 'aarch64' : 'x86_64',
};

/** Such as `linux-x64`. Cache entries and exports carry it. */
export const THIS_SYSTEM = `${process.platform}-${arch}`;

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}
