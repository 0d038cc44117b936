import { readFile } from 'node:fs/promises';
import { SlipwayError } from '../../../../shared/errors.ts';
import { componentFile } from '../../../components/index.ts';
import { runTool } from '../../../process/tools.ts';
import { ARCHIVE_REMEDY, openImageArchive } from '../../../storage/image-archive.ts';
import type { HeldImages } from '../../platform.ts';
import { IN_NODE } from '../guest-plan.ts';

const inNode = (pid: number, path: string): string => `/proc/${pid}/root${path}`;

function targetOf(pid: number): string[] {
  return [`--address=${inNode(pid, IN_NODE.containerdSocket)}`, '--namespace=k8s.io'];
}

export async function heldImages(pid: number, signal: AbortSignal): Promise<HeldImages> {
  const ctr = await componentFile('containerd', 'bin/ctr', signal);
  const ask = (...args: string[]): Promise<string[]> =>
    runTool(ctr, [...targetOf(pid), ...args], { signal, remedy: 'Stop and start the cluster, then try again.' });
  const [rows, blobs] = await Promise.all([ask('images', 'list'), ask('content', 'list', '--quiet')]);
  const images = rows.map((row): [string, string] => {
    const [name = '', , digest = ''] = row.split(/\s+/);
    return [name, digest];
  });
  return { images: new Map(images.filter(([, digest]) => digest.startsWith('sha256:'))), blobs: new Set(blobs) };
}

/** Imports an archive into the node whose sandbox `pid` leads, and returns the names of its images. */
export async function loadImage(pid: number, archive: string, signal: AbortSignal): Promise<string[]> {
  const config = await readFile(inNode(pid, IN_NODE.snapshotterConfig), 'utf8');
  const snapshotter = /snapshotter = "(\w+)"/.exec(config)?.[1];
  const ctr = await componentFile('containerd', 'bin/ctr', signal);
  const args = [...targetOf(pid), 'images', 'import', '--local', `--snapshotter=${snapshotter}`, '-'];
  const output = await runTool(ctr, args, { signal, remedy: ARCHIVE_REMEDY, input: await openImageArchive(archive) });
  const names = output.flatMap((line) => /^unpacking (\S+) /.exec(line)?.[1] ?? []);
  if (names.length > 0) return names;
  throw new SlipwayError('image-unnamed', `${archive} holds no image with a name, so no pod could ask for it.`, {
    remedy: ARCHIVE_REMEDY,
  });
}
