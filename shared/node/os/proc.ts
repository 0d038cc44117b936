// Linux's /proc. Outside this folder, only the local node reads it.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { codeOf } from '../../common/errors.ts';

/** The process has ended, or is another user's and hidden. */
const OUT_OF_SIGHT = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM'];

/** A process can vanish between any two reads. */
function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function readProc(path: string): string | undefined {
  return attempt(() => readFileSync(`/proc/${path}`, 'utf8'));
}

export function listProc(path: string): string[] {
  return attempt(() => readdirSync(`/proc/${path}`)) ?? [];
}

export function allPids(): number[] {
  return listProc('').map(Number).filter(Number.isInteger);
}

/** The fields of /proc/PID/stat after the command's name, which may itself hold spaces and brackets. */
function parseStat(text: string): { state?: string; group: number; startTicks?: string } {
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  return { state: fields[0], group: Number(fields[2]), startTicks: fields[19] };
}

/** Being out of descriptors or memory must not make a process look dead: its locks and folders would be taken. */
function readUnlessOutOfSight(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch (error) {
    if (OUT_OF_SIGHT.includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

export function startMarkOf(pid: number): string | undefined {
  const text = readUnlessOutOfSight(`${pid}/stat`);
  if (!text) return undefined;
  const { state, startTicks } = parseStat(text);
  if (state === 'Z' || state === 'X') return undefined;
  return `${readUnlessOutOfSight('sys/kernel/random/boot_id')?.trim()}/${startTicks}`;
}

export function groupListensOn(leader: number, port: number): boolean {
  const sockets = listeningSockets(port);
  if (sockets.size === 0) return false;
  const holdsOne = (pid: number): boolean =>
    listProc(`${pid}/fd`).some((fd) => sockets.has(attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? ''));
  const isMember = (pid: number): boolean => parseStat(readProc(`${pid}/stat`) ?? '').group === leader;
  return holdsOne(leader) || allPids().some((pid) => isMember(pid) && holdsOne(pid));
}

function listeningSockets(port: number): Set<string> {
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  const rows = `${readProc('net/tcp') ?? ''}${readProc('net/tcp6') ?? ''}`.split('\n');
  const listening = rows
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => row[1]?.endsWith(suffix) && row[3] === '0A');
  return new Set(listening.map((row) => `socket:[${row[9]}]`));
}
