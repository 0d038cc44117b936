// What we ask the operating system about processes. Linux answers from /proc, the others through ps and lsof.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { codeOf } from '../../shared/errors.ts';

const isLinux = process.platform === 'linux';

/** A process can vanish between any two reads of /proc. */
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

function listProc(path: string): string[] {
  return attempt(() => readdirSync(`/proc/${path}`)) ?? [];
}

export function highestOpenFd(): number {
  return Math.max(0, ...listProc('self/fd').map(Number));
}

export function allPids(): number[] {
  return listProc('').map(Number).filter(Number.isInteger);
}

/** The fields of /proc/PID/stat after the command's name, which may itself hold spaces and brackets. */
function statOf(pid: number): { state?: string; group: number; startTicks?: string } | undefined {
  const text = readProc(`${pid}/stat`);
  const fields = text?.slice(text.lastIndexOf(')') + 2).split(' ');
  return fields && { state: fields[0], group: Number(fields[2]), startTicks: fields[19] };
}

async function outputOf(command: string, args: string[]): Promise<string> {
  const options = { env: { PATH: '/usr/bin:/bin:/usr/sbin', LC_ALL: 'C', TZ: 'UTC' } };
  const result = await promisify(execFile)(command, args, options).catch(() => undefined);
  return result?.stdout.trim() ?? '';
}

/** Differs between any two processes that ever had this pid; `undefined` when none has it now. */
export async function startMarkOf(pid: number): Promise<string | undefined> {
  if (!isLinux) return (await outputOf('ps', ['-o', 'lstart=', '-p', String(pid)])) || undefined;
  const stat = statOf(pid);
  if (!stat || stat.state === 'Z' || stat.state === 'X') return undefined;
  return `${readProc('sys/kernel/random/boot_id')?.trim()}/${stat.startTicks}`;
}

/** Whether the listener on a TCP port is the process `leader` or another of its group. */
export async function groupListensOn(leader: number, port: number): Promise<boolean> {
  if (!isLinux) {
    return (await outputOf('lsof', ['-t', '-a', `-g${leader}`, `-iTCP:${port}`, '-sTCP:LISTEN'])) !== '';
  }
  const sockets = listeningSockets(port);
  if (sockets.size === 0) return false;
  const holdsOne = (pid: number): boolean =>
    listProc(`${pid}/fd`).some((fd) => sockets.has(attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? ''));
  return holdsOne(leader) || allPids().some((pid) => statOf(pid)?.group === leader && holdsOne(pid));
}

function listeningSockets(port: number): Set<string> {
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  const rows = `${readProc('net/tcp') ?? ''}${readProc('net/tcp6') ?? ''}`.split('\n');
  const listening = rows
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => row[1]?.endsWith(suffix) && row[3] === '0A');
  return new Set(listening.map((row) => `socket:[${row[9]}]`));
}

/** A negative `pid` names a process group. It is no error if the target has gone. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw error;
  }
}
