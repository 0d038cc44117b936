// What Linux and macOS have in common.
import type { OperatingSystem } from './operating-system.ts';

/**
 * Leaves a guard in the child's process group, then becomes the program. The guard reads a pipe that only
 * we hold, so however we end, `kill -9` included, it sees the end of input and kills the whole group.
 */
const TETHER = `/bin/sh -c 'trap "" TERM INT; read _; kill -KILL 0' slipway-guard <&3 >/dev/null 2>&1 & exec "$@" 3<&-`;

export const posix: Pick<OperatingSystem, 'executableName' | 'printCommand' | 'hasProcessGroups' | 'tethered'> = {
  executableName: (name) => name,
  printCommand: 'cat',
  hasProcessGroups: true,
  tethered: (program, args) => ['/bin/sh', '-c', TETHER, 'slipway', program, ...args],
};
