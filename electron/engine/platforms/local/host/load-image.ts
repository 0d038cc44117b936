import { createReadStream, createWriteStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { componentFile } from '../../../components/index.ts';
import { runTool } from '../../../../../shared/node/process/tools.ts';
import { removeWhole } from '../../../../../shared/node/storage/files.ts';
import { ARCHIVE_REMEDY, openImageArchive } from '../../../components/image-archive.ts';
import { makeScratch } from '../../../../../shared/node/storage/scratch.ts';
import type { NodeImages } from '../../node-images.ts';
import { IN_NODE } from '../supervisor-plan.ts';
import { fullImageName, repairImageNames } from '../../../components/image-names.ts';
import { writeAssembled } from '../../../components/install/oci-archive.ts';
import { vetArchive } from '../../../components/vet-archive.ts';

interface HeldImages {
  /** The digest of each image, by its name. */
  images: Map<string, string>;
  /** The digests of their layers and other parts. An archive may leave these out. */
  blobs: Set<string>;
}

const inNode = (pid: number, path: string): string => `/proc/${pid}/root${path}`;

function targetOf(pid: number): string[] {
  return [`--address=${inNode(pid, IN_NODE.containerdSocket)}`, '--namespace=k8s.io'];
}

async function askNode(pid: number, args: readonly string[], signal: AbortSignal): Promise<string[]> {
  const ctr = await componentFile('containerd', 'bin/ctr', signal);
  return runTool(ctr, [...targetOf(pid), ...args], { signal, remedy: 'Stop and start the cluster, then try again.' });
}

/** `folder` takes the temporary archives: /tmp may be small, and what a crash leaves there goes with the cluster. */
export function localImages(sandboxPid: () => Promise<number>, folder: string): NodeImages {
  const load: NodeImages['load'] = async (archive, { signal, waitingFor }) => {
    waitingFor('the node to take the images');
    return loadImage(await sandboxPid(), archive, signal, folder);
  };
  return {
    servesLocalhost: true,
    load,
    async supply(images, context): Promise<string[]> {
      const held = await heldImages(await sandboxPid(), context.signal);
      const stale = images.filter(({ name, manifest }) => held.images.get(name) !== manifest.digest);
      if (stale.length === 0) return [];
      await using stack = new AsyncDisposableStack();
      const archive = join(stack.adopt(await makeScratch(folder, 'images-'), removeWhole), 'images.tar');
      await writeAssembled(archive, stale, held.blobs);
      return await load(archive, context);
    },
    async send(archives, context): Promise<void> {
      for (const { archive } of archives) await load(archive, context);
    },
  };
}

async function heldImages(pid: number, signal: AbortSignal): Promise<HeldImages> {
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
async function loadImage(pid: number, archive: string, signal: AbortSignal, folder: string): Promise<string[]> {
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
