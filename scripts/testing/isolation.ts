import { spawnSync } from 'node:child_process';
import { findProgram } from '../../electron/components/install/command.ts';
import { ADMIN_FOLDERS } from '../setup/requirements.ts';

/** Words to put before a command so that it has loopback as its only network. Only root can do that. */
export function isolationPrefix(): string[] {
  if (process.platform !== 'linux' || process.getuid?.() !== 0) return [];
  const ip = findProgram('ip', ADMIN_FOLDERS) ?? 'ip';
  const args = ['--net', 'sh', '-c', '"$0" link set lo up && exec "$@"', ip];
  if (spawnSync('unshare', [...args, 'true']).status === 0) return ['unshare', ...args];
  console.error("This machine allows no new network namespace, so the tests share the machine's network.");
  return [];
}
