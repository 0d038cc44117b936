import { execFileSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import { allPids, listProc, readProc } from '../../shared/node/os/proc.ts';
import { findTool } from '../../shared/node/process/programs.ts';

function link(path: string) {
  try {
    return readlinkSync(path);
  } catch {
    return '';
  }
}

export function commandLineOf(pid: number) {
  return (readProc(`${pid}/cmdline`) ?? '').replaceAll('\0', ' ').trim();
}

/** A zombie has no command line, and no longer counts. */
export function isRunning(pid: number) {
  return commandLineOf(pid) !== '';
}

/** Every process whose arguments, folder, error output or mounts name `marker`: a node's pods included. */
export function pidsTouching(marker: string) {
  return allPids().filter((pid) => {
    const traces = [
      commandLineOf(pid),
      link(`/proc/${pid}/cwd`),
      link(`/proc/${pid}/fd/2`),
      readProc(`${pid}/mountinfo`),
    ];
    return pid !== process.pid && isRunning(pid) && traces.some((trace) => trace?.includes(marker));
  });
}

export function descendantsOf(pid: number): number[] {
  return listProc(`${pid}/task`)
    .flatMap((thread) => readProc(`${pid}/task/${thread}/children`)?.match(/\d+/g)?.map(Number) ?? [])
    .flatMap((child) => [child, ...descendantsOf(child)]);
}

export function environmentOf(pid: number) {
  const entries = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').filter(Boolean);
  return Object.fromEntries(
    entries.map((entry) => [entry.slice(0, entry.indexOf('=')), entry.slice(entry.indexOf('=') + 1)]),
  );
}

/** The TCP and UDP sockets on which these processes listen. */
export function listenersOf(pids: number[]) {
  const rows = execFileSync(findTool('ss')!, ['-Hltunp']).toString().split('\n');
  return rows.flatMap((row) => {
    const owner = pids.find((pid) => row.includes(`pid=${pid},`));
    return owner ? [{ owner, address: row.split(/\s+/)[4], program: /\(\("([^"]+)"/.exec(row)![1] }] : [];
  });
}
