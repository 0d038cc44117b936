// A node's way out: slirp4netns, which turns its packets into ordinary connections of the user's.
import { constants } from 'node:fs';
import type { Stream } from 'node:stream';
import { spawnDetached } from '../../../../../shared/node/process/detached.ts';
import { findTool, isAccessible } from '../../../../../shared/node/process/programs.ts';
import { unlessAborted } from '../../../../../shared/node/async/wait.ts';

export const TUN_DEVICE = '/dev/net/tun';

export function uplinkObstacle(): 'no-slirp4netns' | 'no-tun' | undefined {
  if (!findTool('slirp4netns')) return 'no-slirp4netns';
  return isAccessible(TUN_DEVICE, constants.R_OK | constants.W_OK) ? undefined : 'no-tun';
}

/**
 * Gives the network namespace of `pid` an `eth0`, and tells whether that worked.
 * slirp4netns ends when the far end of `lifeline`, which the node holds, is closed.
 */
export async function startUplink(pid: number, lifeline: Stream, logFd: number, signal: AbortSignal): Promise<boolean> {
  const program = findTool('slirp4netns');
  if (!program || uplinkObstacle()) return false;
  // The host's loopback is where the system and the user's own unguarded services listen.
  const args = [
    '--configure',
    '--mtu=65520',
    '--disable-host-loopback',
    '--exit-fd=3',
    '--ready-fd=4',
    String(pid),
    'eth0',
  ];
  const child = spawnDetached(program, args, {
    env: {},
    cwd: '/',
    stdio: ['ignore', 'ignore', logFd, lifeline, 'pipe'],
  });
  child.unref();
  const ready = new Promise<boolean>((resolve) => {
    child.once('error', () => resolve(false));
    child.stdio[4]?.once('data', () => resolve(true)).once('close', () => resolve(false));
  });
  try {
    return await unlessAborted(ready, signal);
  } finally {
    child.stdio[4]?.destroy();
  }
}
