import { spawnSync } from 'node:child_process';
import { isRoot, os } from '../../shared/node/os/index.ts';
import { findTool } from '../../shared/node/process/programs.ts';

/** Words to put before a command so that it has loopback as its only network. Only root can do that. */
export function isolationPrefix(): string[] {
  if (!os.isLinux || !isRoot()) return [];
  const ip = findTool('ip') ?? 'ip';
  const args = ['--net', 'sh', '-c', '"$0" link set lo up && exec "$@"', ip];
  if (spawnSync('unshare', [...args, 'true']).status === 0) return ['unshare', ...args];
  console.error("This machine allows no new network namespace, so the tests share the machine's network.");
  return [];
}
