import { chownSync, existsSync, globSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

const MOUNT = '/sys/fs/cgroup';
/**
 * The default, 1024, gives a whole lab what one busy process session gets, and on a busy computer `kubeadm init` then
 * runs out of time. With this much, a machine counts as four.
 */
const CPU_SHARES_PER_MACHINE = 4096;

/**
 * Where labs go in each hierarchy. On cgroup v1 that is below our own cgroup, so that its limits hold. On v2 a cgroup
 * with processes cannot pass controllers on, so it is the top.
 */
export function parentCgroups() {
  const lines = readFileSync('/proc/self/cgroup', 'utf8').trim().split('\n');
  if (lines.length === 1) return [MOUNT];
  return lines.map((line) => {
    const [, controllers, path] = /^\d+:(?:name=)?([^:]*):(.*)/.exec(line)!;
    return join(MOUNT, controllers || 'unified', path);
  });
}

function makeCgroup(path: string) {
  mkdirSync(path, { recursive: true });
  // A new cpuset of v1 has no CPU and no memory, and takes no process.
  if (!existsSync(join(path, 'cpuset.mem_exclusive'))) return;
  for (const file of ['cpuset.cpus', 'cpuset.mems'])
    writeFileSync(join(path, file), readFileSync(join(dirname(path), file)));
}

export function makeLabCgroups(paths: string[]) {
  for (const path of paths) {
    makeCgroup(path);
    if (!existsSync(join(path, 'cgroup.controllers'))) continue;
    for (const controller of readFileSync(join(path, 'cgroup.controllers'), 'utf8').match(/\w+/g) ?? [])
      writeFileSync(join(path, 'cgroup.subtree_control'), `+${controller}`);
  }
}

export function weighLabCgroups(paths: string[], machines: number) {
  for (const file of paths.map((path) => join(path, 'cpu.shares')).filter(existsSync))
    writeFileSync(file, String(CPU_SHARES_PER_MACHINE * machines));
}

/** Makes cgroups that `owner` may manage, and puts `pid` in them. */
export function delegateCgroups(paths: string[], owner: number, pid: number) {
  for (const path of paths) {
    makeCgroup(path);
    for (const file of ['.', ...readdirSync(path)]) chownSync(join(path, file), owner, owner);
    writeFileSync(join(path, 'cgroup.procs'), String(pid));
  }
}

/** A runc that was killed may have left its container frozen, and on cgroup v1 a frozen process cannot die. */
export async function thawCgroups(paths: string[]) {
  const freezers = paths.filter((path) => existsSync(join(path, 'freezer.state')));
  for (const state of globSync(freezers.map((path) => join(path, '**/freezer.state'))))
    await writeFile(state, 'THAWED').catch(() => {});
}
