import { createReadStream, createWriteStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { componentFile } from '../../../components/index.ts';
import { runTool } from '../../../../../shared/node/process/tools.ts';
import { removeWhole } from '../../../../../shared/node/storage/files.ts';
import { ARCHIVE_REMEDY, openImageArchive } from '../../../components/image-archive.ts';
import { makeScratch } from '../../../../../shared/node/storage/scratch.ts';
import type { HeldImages } from '../../platform.ts';
import { IN_NODE } from '../supervisor-plan.ts';
import { fullImageName, repairImageNames } from '../image-names.ts';
import { vetArchive } from './vet-archive.ts';

const inNode = (pid: number, path: string): string => `/proc/${pid}/root${path}`;

function targetOf(pid: number): string[] {
  return [`--address=${inNode(pid, IN_NODE.containerdSocket)}`, '--namespace=k8s.io'];
}

async function askNode(pid: number, args: readonly string[], signal: AbortSignal): Promise<string[]> {
  const ctr = await componentFile('containerd', 'bin/ctr', signal);
  return runTool(ctr, [...targetOf(pid), ...args], { signal, remedy: 'Stop and start the cluster, then try again.' });
}

export async function heldImages(pid: number, signal: AbortSignal): Promise<HeldImages> {
  const ask = (...args: string[]): Promise<string[]> => askNode(pid, args, signal);
  const [rows, blobs] = await Promise.all([ask('images', 'list'), ask('content', 'list', '--quiet')]);
  const images = rows.map((row): [string, string] => {
    const [name = '', , digest = ''] = row.split(/\s+/);
    return [name, digest];
  });
  return { images: new Map(images.filter(([, digest]) => digest.startsWith('sha256:'))), blobs: new Set(blobs) };
}

/**
 * Imports an archive into the node whose sandbox `pid` leads, and returns the names of its images.
 * A pipe can be read only once, so it is copied into `folder` meanwhile.
 */
export async function loadImage(pid: number, archive: string, signal: AbortSignal, folder: string): Promise<string[]> {
  await using stack = new AsyncDisposableStack();
  let file = archive;
  if ((await stat(archive)).isFIFO()) {
    file = join(stack.adopt(await makeScratch(folder, 'archive-'), removeWhole), 'piped archive');
    await pipeline(createReadStream(archive), createWriteStream(file), { signal });
  }
  await vetArchive(file, archive, signal);

  const config = await readFile(inNode(pid, IN_NODE.snapshotterConfig), 'utf8');
  const snapshotter = /snapshotter = "(\w+)"/.exec(config)?.[1];
  const ctr = await componentFile('containerd', 'bin/ctr', signal);
  const args = [...targetOf(pid), 'images', 'import', '--local', `--snapshotter=${snapshotter}`, '-'];
  const output = await runTool(ctr, args, { signal, remedy: ARCHIVE_REMEDY, input: await openImageArchive(file) });
  const names = output.flatMap((line) => /^unpacking (\S+) /.exec(line)?.[1] ?? []);
  await repairImageNames((words) => askNode(pid, words, signal), names);
  return names.map((name) => fullImageName(name) ?? name);
}
