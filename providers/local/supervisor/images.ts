import { mkdir, rm, writeFile } from 'node:fs/promises';
import { runTool } from '../../../shared/node/process/tools.ts';
import { IN_NODE } from '../../../electron/engine/platforms/local/supervisor-plan.ts';
import { repairImageNames } from '../../../electron/engine/components/image-names.ts';
import type { Reporter } from './reporter.ts';

const REMEDY = 'Check that the disk has free space, then try again.';

export function ctr(args: readonly string[], signal: AbortSignal): Promise<string[]> {
  return runTool('ctr', ['--namespace=k8s.io', ...args], { signal, remedy: REMEDY });
}

/** Overlay mounts need Linux 5.11 and a filesystem that can hold them, which NFS, ecryptfs and overlay itself cannot. */
async function overlayWorks(signal: AbortSignal): Promise<boolean> {
  const trial = '/var/lib/slipway/overlay-trial';
  for (const part of ['lower', 'upper', 'work', 'merged']) await mkdir(`${trial}/${part}`, { recursive: true });
  const options = `userxattr,lowerdir=${trial}/lower,upperdir=${trial}/upper,workdir=${trial}/work`;
  const script = `mount -t overlay -o ${options} overlay ${trial}/merged && umount ${trial}/merged`;
  try {
    await runTool('/bin/sh', ['-c', script], { signal, remedy: REMEDY });
    return true;
  } catch {
    signal.throwIfAborted();
    return false;
  } finally {
    await rm(trial, { recursive: true, force: true });
  }
}

export async function chooseSnapshotter(reporter: Reporter, signal: AbortSignal): Promise<string> {
  const snapshotter = (await overlayWorks(signal)) ? 'overlayfs' : 'native';
  if (snapshotter === 'native')
    reporter.say('warn', 'This filesystem has no overlay mounts, so each container gets a copy of its image.');
  const config = `version = 4\n[plugins."io.containerd.cri.v1.images"]\nsnapshotter = "${snapshotter}"\n`;
  await writeFile(IN_NODE.snapshotterConfig, config);
  return snapshotter;
}

export async function importImages(
  archives: readonly string[],
  snapshotter: string,
  signal: AbortSignal,
): Promise<void> {
  // In turn: two imports at once fight over the same upload names.
  for (const file of archives) await ctr(['images', 'import', '--local', `--snapshotter=${snapshotter}`, file], signal);
  await repairImageNames((args) => ctr(args, signal));
}
