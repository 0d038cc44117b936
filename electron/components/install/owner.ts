import { existsSync, readFileSync } from 'node:fs';
import { codeOf } from '../../../shared/errors.ts';

/** Names a process by id and start time, so that a later process with the same id is not taken for it. */
export function ownerName(pid: number = process.pid): string {
  return `${pid}.${startTime(pid)}`;
}

export function isAlive(owner: string): boolean {
  const pid = Number.parseInt(owner, 10);
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== 'EPERM') return false;
  }
  return ownerName(pid) === owner;
}

function startTime(pid: number): string {
  if (!existsSync('/proc/self/stat')) return 'unknown';
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? 'ended' : String(fields[18]);
  } catch {
    return 'ended';
  }
}
